"""One source of rules for every coding agent."""
