"""The `.syncd/` folder: its settings and its rules."""
