"""One HTML page with what the loader models found. The page itself decides nothing."""
