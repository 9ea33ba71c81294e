"""`--user`: one person's rules for every project, in each agent's user-level files."""
