"""Files or rules against agents: who gets what."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from syncd.files.tree import Tree
from syncd.model.loading import Reason, Role
from syncd.views.explaining.account import LOSSES, Account, Loaded
from syncd.views.explaining.places import Places


class Reach(StrEnum):
    LAUNCH = "yes"
    ON_DEMAND = "read"
    TWICE = "twice"
    SAME = "same"
    NAMED = "named"
    LATER = "later"
    CUT = "cut"
    LOST = "lost"
    OFF = "off"
    NONE = "-"


MEANINGS = {
    Reach.LAUNCH: "loads at launch",
    Reach.ON_DEMAND: "loads after a read",
    Reach.TWICE: "loads more than once",
    Reach.SAME: "another file brings its text",
    Reach.NAMED: "by a pointer or a listing",
    Reach.LATER: "waits for a matching file",
    Reach.CUT: "only a part arrives",
    Reach.LOST: "does not arrive",
    Reach.OFF: "empty or turned off",
    Reach.NONE: "not for this agent here",
}
FAULTS = frozenset({Reach.CUT, Reach.LOST})
ARRIVALS = frozenset({Reach.LAUNCH, Reach.ON_DEMAND, Reach.TWICE, Reach.CUT})


class Row(NamedTuple):
    label: str
    cells: tuple[Reach, ...]  # One for each agent.
    tokens: int

    @property
    def rank(self) -> int:
        """Low for a row that a reader must see."""
        if FAULTS.intersection(self.cells):
            return 0
        return 1 if Reach.TWICE in self.cells else 2 if ARRIVALS.intersection(self.cells) else 3


class Grid(NamedTuple):
    noun: str  # "file" or "rule".
    rows: list[Row]

    def shortened(self, most: int) -> tuple[list[Row], str]:
        """The rows that matter most, in their order, and a line that sums up the others."""
        if len(self.rows) <= most:
            return self.rows, ""
        ranked = sorted(self.rows, key=lambda row: row.rank)
        kept = {row.label for row in ranked[:most] if row.rank < 3}
        ranks = [row.rank for row in ranked if row.label not in kept]
        kinds = ("cut or lost", "loaded more than once", "loaded", "not loaded here")
        parts = [f"{ranks.count(at):,} {kind}" for at, kind in enumerate(kinds) if at in ranks]
        rest = f"Other {self.noun}s: {', '.join(parts)}."
        return [row for row in self.rows if row.label in kept], rest

    def heaviest(self, most: int) -> list[Row]:
        arriving = (row for row in self.rows if ARRIVALS.intersection(row.cells))
        return sorted(arriving, key=lambda row: -row.tokens)[:most]


def arrival(copies: Sequence[Loaded]) -> Reach:
    """For a text that each of these files brings whole."""
    if len(copies) > 1:
        return Reach.TWICE
    return Reach.ON_DEMAND if copies[0].trigger else Reach.LAUNCH


def file_grid(
    accounts: Sequence[Account], nearby: Iterable[str], tree: Tree, places: Places
) -> Grid:
    real = {each.path: each.real for one in accounts for each in one.loaded}
    real |= {each.path: each.real for one in accounts for each in one.skipped}
    real |= {places.name(path): tree.real(path) for path in nearby}
    tokens: dict[str, int] = {}
    for file in (each for one in accounts for each in one.loaded):
        tokens[file.path] = max(tokens.get(file.path, 0), file.tokens)
    columns = [_column(one, real, tree) for one in accounts]
    in_order = sorted(real, key=lambda path: (path.count("/"), path))
    return Grid(
        "file",
        [
            Row(path, tuple(each[path] for each in columns), tokens.get(path, 0))
            for path in in_order
        ],
    )


def _column(account: Account, real: dict[str, str], tree: Tree) -> dict[str, Reach]:
    cells = dict.fromkeys(real, Reach.NONE)
    for skip in account.skipped:
        harmless = {Reason.UNMATCHED: Reach.LATER, Reason.REPEAT: Reach.SAME}
        cells[skip.path] = (
            Reach.LOST if skip.reason in LOSSES else harmless.get(skip.reason, Reach.OFF)
        )
    copies: dict[bytes | None, list[Loaded]] = {}
    for file in account.loaded:
        if file.is_whole:
            copies.setdefault(tree.read(file.real), []).append(file)
        else:
            cells[file.path] = Reach.NAMED if file.role is Role.LISTING else Reach.CUT
    for path, cell in cells.items():
        if cell in (Reach.NONE, Reach.LOST) and (data := tree.read(real[path])) and data in copies:
            cells[path] = Reach.SAME
    for files in copies.values():
        cells |= {file.path: arrival(files) for file in files}
    return cells
