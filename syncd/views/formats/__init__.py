"""The shapes in which `check` prints its findings."""
