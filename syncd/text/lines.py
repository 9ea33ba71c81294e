"""A text as the set of its lines, by which texts are compared across files."""

from collections.abc import Iterable
from functools import lru_cache

from syncd.text import markers


@lru_cache(maxsize=2**14)
def lines(text: str) -> frozenset[str]:
    """Return the lines of `text` that say something, without their indent."""
    stripped = (line.strip(" \t\r\ufeff") for line in text.split("\n"))
    wordy = (line for line in stripped if any(map(str.isalnum, line)))
    return frozenset(line for line in wordy if not line.startswith(markers.OPENING))


def size_of(text_lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in text_lines)
