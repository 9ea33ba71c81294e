"""From the source and the files that are there, to the changes that syncd would make."""
