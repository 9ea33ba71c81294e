"""Tells whether two handwritten texts repeat each other."""

from collections.abc import Set

from syncd.text.lines import size_of

SHARED_LINE = 60  # Characters. Two files that both have such a line began as copies.
SHARED_PART = 0.2  # So did two that share this much of the shorter one.


def is_mostly_in(text: Set[str], others: Set[str]) -> bool:
    """Whether `others` has at least half of a text. Both are given as their lines."""
    return bool(text) and 2 * size_of(text & others) >= size_of(text)


def began_as_copies(one: Set[str], other: Set[str]) -> bool:
    common = {line for line in one & other if not line.startswith("```")}
    if any(len(line) >= SHARED_LINE for line in common):
        return True
    return bool(common) and size_of(common) >= SHARED_PART * min(size_of(one), size_of(other))
