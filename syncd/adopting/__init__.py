"""Takes text into the source or out of it: `init`, `adopt`, `pack` and `eject`."""
