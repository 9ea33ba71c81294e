"""What each agent loads in one session, what it skips, and what that costs."""
