"""Turns the instruction files that a project has, and other tools' sources, into rules."""
