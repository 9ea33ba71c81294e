"""One person's rules for a project: `.syncd/local/`, and the outputs that git must never add."""
