"""Skills: copied from `.syncd/skills/` to the folders where the agents look for them."""
