"""Keeps a name from ending the line that it stands in."""

from syncd import terminal

_BREAKS = str.maketrans({"\n": "\\n", "\u2028": "\\u2028", "\u2029": "\\u2029"})


def one_line(text: str) -> str:
    """Spells out line breaks, control characters and bytes that are not text."""
    return terminal.inert(text).translate(_BREAKS)
