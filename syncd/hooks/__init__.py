"""The guard at two more doors: a commit, and an agent's own write."""
