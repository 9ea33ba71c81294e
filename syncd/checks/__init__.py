"""What `check` has to say about a project."""
