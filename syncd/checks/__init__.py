"""The findings that need no plan, a module for each."""
