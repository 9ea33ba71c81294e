"""One module per command. Each prints its result and returns the exit status."""
