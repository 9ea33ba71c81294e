"""Ways to show a result. Nothing here decides or writes."""
