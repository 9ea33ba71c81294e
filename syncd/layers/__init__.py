"""Whose rules they are (the team's, personal or user-level), and which files belong to each."""
