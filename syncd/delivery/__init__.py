"""What each agent gets in a project, as the loader models predict it."""
