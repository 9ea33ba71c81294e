"""Pairs up the equal lines of two texts, in time that grows in step with their length.

`difflib` alone takes up to the cube of it. Here, lines that stand once in each text are paired
first, and `difflib` sees what lies between them, a window at a time.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

WINDOW = 60  # Lines.

Pair = tuple[int, int]  # A row of the old text, and one of the new.


class Alignment(SequenceMatcher[str]):
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__(None, old, new, autojunk=False)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        if max(len(self._old), len(self._new)) <= WINDOW:
            return super().get_matching_blocks()
        runs: list[list[int]] = []
        following = None
        for pair in _pairs(self._old, self._new):
            if pair != following:
                runs.append([*pair, 0])
            runs[-1][2] += 1
            following = pair[0] + 1, pair[1] + 1
        return [*(Match(*run) for run in runs), Match(len(self._old), len(self._new), 0)]


def _pairs(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    top = other_top = 0
    for row, other_row in [*_anchors(old, new), (len(old), len(new))]:
        if row > top and other_row > other_top:
            between = _between(old[top:row], new[other_top:other_row])
            yield from ((top + one, other_top + other) for one, other in between)
        if row < len(old):
            yield row, other_row
        top, other_top = row + 1, other_row + 1


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Return the most lines that stand once in each text, and in the same order in both."""
    in_old, in_new = Counter(old), Counter(new)
    rows = {line: row for row, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    ends: list[Pair] = []  # For each length, the pair that ends such a series earliest.
    before: dict[Pair, Pair | None] = {}
    for pair in ((row, rows[line]) for row, line in enumerate(old) if line in rows):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    series = ends[-1:]
    while series and (earlier := before[series[-1]]):
        series.append(earlier)
    return series[::-1]


def _between(old: Sequence[str], new: Sequence[str]) -> Iterator[Pair]:
    """Yield the equal lines at both ends, and those that `difflib` finds in the middle."""
    end, other_end = len(old), len(new)
    while end and other_end and old[end - 1] == new[other_end - 1]:
        end, other_end = end - 1, other_end - 1
    row = other_row = 0
    while row < end and other_row < other_end:
        if old[row] == new[other_row]:
            yield row, other_row
            row, other_row = row + 1, other_row + 1
            continue
        window = old[row : min(row + WINDOW, end)]
        other_window = new[other_row : min(other_row + WINDOW, other_end)]
        blocks = SequenceMatcher(None, window, other_window, False).get_matching_blocks()[:-1]
        for at, other_at, size in blocks:
            yield from ((row + at + n, other_row + other_at + n) for n in range(size))
        at, other_at, size = blocks[-1] if blocks else (0, 0, 0)
        if max(at, other_at) + size < WINDOW // 2:  # Little is alike here.
            at, other_at, size = 0, 0, WINDOW // 2
        row, other_row = row + at + size, other_row + other_at + size
    yield from zip(range(end, len(old)), range(other_end, len(new)), strict=True)
