"""Compares what each agent gets before and after `init`, which must leave none worse off."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from syncd import wording
from syncd.artefacts.plan import Plan
from syncd.delivery.faults import content_lines
from syncd.delivery.survey import Survey, arrived_lines
from syncd.files import paths
from syncd.layers.likeness import SHARED_LINE
from syncd.model.adapter import Adapter
from syncd.model.homes import Relation
from syncd.model.loading import Load, Reason, Role
from syncd.text.lines import lines, size_of

ALLOWANCE = 1536  # Bytes that a chain which was cut already may give up to its pointer.


class Harm(NamedTuple):
    path: str  # The file whose text is lost or doubled.
    message: str
    home: str  # The home from which the harmful file is derived, if that can be told.


def harms(before: Survey, after: Survey, plan: Plan) -> Iterator[Harm]:
    """Yield each text that a measured agent would no longer get, or would get twice."""
    comparison = _Comparison(before, after, plan)
    found = after.faults(comparison.harms) if plan.changes else ()
    yield from {(each.path, each.home): each for each in found}.values()


class _Comparison:
    def __init__(self, before: Survey, after: Survey, plan: Plan) -> None:
        self._before, self._after, self._plan = before.project, after, plan
        self._homes = plan.layout.homes

    def harms(self, adapter: Adapter, start: str) -> Iterator[Harm]:
        if adapter.measured:
            old = self._after.load(adapter, start, self._before)
            new = self._after.load(adapter, start)
            who = f"{adapter.title}, started {wording.place(start)},"
            yield from self._losses(who, old, new)
            yield from self._doubles(who, old, new)

    def _losses(self, who: str, old: Load, new: Load) -> Iterator[Harm]:
        arrived, lost = arrived_lines(new), dict[str, frozenset[str]]()
        for piece in (each for each in old.pieces if each.role is Role.INSTRUCTIONS):
            path = self._before.relative(piece.path)
            is_replaced = self._homes.relations.get(path) is Relation.SHIM
            written = content_lines(self._before.text(path))
            if not is_replaced and (gone := (lines(piece.text) & written) - arrived):
                lost[path] = lost.get(path, frozenset()) | gone
        was_cut = any(p.cut for p in old.pieces) or any(
            s.reason is Reason.NO_ROOM for s in old.skips
        )
        if was_cut and sum(map(size_of, lost.values())) <= ALLOWANCE:
            return
        hiders = {self._before.relative(skip.path): skip.by for skip in new.skips if skip.by}
        for path, gone in lost.items():
            home = self._home_of(self._before.relative(hiders[path])) if path in hiders else ""
            yield Harm(path, f"{who} would lose {wording.size(size_of(gone))} of {path}", home)

    def _doubles(self, who: str, old: Load, new: Load) -> Iterator[Harm]:
        once = self._holders(old)
        for line, files in self._holders(new).items():
            if len(once.get(line, ())) != 1 or len(files) < 2:
                continue
            first = once[line][0]
            for path in (each for each in files if each != first):
                if home := self._doubling_home(path, line, files):
                    yield Harm(first, f"{who} would get text of {first} twice", home)

    def _doubling_home(self, path: str, line: str, files: list[str]) -> str:
        """Return the home whose copy doubles the line. Two folders may well both say it."""
        output = self._plan.outputs.get(path)
        for rule in (block.rule for block in (output.blocks if output else ()) if block.rule):
            if rule in self._homes.rules and line in lines(rule.body):
                return rule.path
        home = self._home_of(path)
        others = (self._home_of(each) or each for each in files if each != path)
        return home if home in others else ""

    def _home_of(self, path: str) -> str:
        output = self._plan.outputs.get(path)
        if not output or self._homes.is_home(path):
            return ""
        home = self._homes.folders.get(paths.parent(path))
        return output.twin_of or (home.path if home else "")

    def _holders(self, load: Load) -> dict[str, list[str]]:
        """Return the files through which each long line arrives."""
        found = defaultdict(list)
        for piece in (each for each in load.pieces if each.role is Role.INSTRUCTIONS):
            for line in lines(piece.text):
                if len(line) >= SHARED_LINE:
                    found[line].append(self._before.relative(piece.path))
        return found
