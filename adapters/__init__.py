"""All that syncd knows about each agent."""
