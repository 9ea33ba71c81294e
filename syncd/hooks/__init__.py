"""The guard at two more doors: a commit, and an agent's own write."""

MARK = " # syncd hook for "  # Ends our line in a script of git's.
