"""The types in which adapters and the core talk about rules, outputs and agents."""
