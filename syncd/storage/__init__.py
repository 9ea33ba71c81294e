"""How parts sit in a file, and how a stored part is judged against the source."""
