"""The kinds of thing that syncd writes, a package for each."""
