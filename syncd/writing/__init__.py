"""The one writer, and the history of what it replaced. docs/history.md explains both."""
