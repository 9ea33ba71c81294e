"""The process that keeps projects in sync, and the service that runs it."""
