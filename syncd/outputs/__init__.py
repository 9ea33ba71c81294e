"""What the source renders to, and how such files are read back."""
