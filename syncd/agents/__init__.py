"""The terms in which adapters and the core talk about an agent."""
