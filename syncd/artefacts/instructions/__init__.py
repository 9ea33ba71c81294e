"""Rules, laid out in each agent's instruction files."""
