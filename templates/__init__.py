"""Jinja layouts for the text that surrounds the rules."""
