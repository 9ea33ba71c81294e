"""Checks on what the instructions say, a file for each."""
