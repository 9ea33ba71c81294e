"""The files whose text cannot move into the source without harm, going by their text alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from syncd.adapters import ADAPTERS
from syncd.adopting.importing import imports, originals
from syncd.adopting.importing.known import Known
from syncd.adopting.importing.originals import Original
from syncd.layers import likeness
from syncd.layers.existing import Existing
from syncd.model.adapter import Reading
from syncd.model.homes import Homes
from syncd.model.output import SHARED
from syncd.model.rule import Rule
from syncd.text import markdown
from syncd.text.lines import lines, size_of


@dataclass
class Staying:
    """The files that stay where they are. Each is then a home."""

    existing: Existing
    found: Sequence[Original]
    homes: Homes
    rules: Sequence[Rule]  # Those that the source has already.
    reasons: dict[str, str] = field(default_factory=dict)  # By path.

    def __post_init__(self) -> None:
        self._drifted: set[str] = set()
        self._in_source = frozenset().union(*(lines(rule.body) for rule in self.rules))
        self._folders: dict[str, list[Original]] = {}
        self._bodies = {each.file.path: self._body(each) for each in self.found}
        for each in self.found:
            self._folders.setdefault(each.file.folder, []).append(each)
        for each in self.found:
            if reason := self._reason(each):
                self.keep(each, reason)
        for group in self._folders.values():
            self._keep_drifted([each for each in group if self._bodies[each.file.path]])

    @property
    def moving(self) -> list[Original]:
        return [each for each in self.found if each.file.path not in self.reasons]

    @property
    def own(self) -> set[str]:
        """Those that are only for their own agent, and could pass for everyone's after the move."""
        files = self.existing.files
        return self._drifted | {
            path for path in self.homes.own if path in self.reasons and files[path].slot.main
        }

    def keep(self, original: Original, reason: str) -> None:
        """Leave the file where it is, with those that repeat its text or lead to it."""
        self.reasons[original.file.path] = reason
        waiting = [original]
        while waiting:
            kept = waiting.pop()
            for other in self._folders[kept.file.folder]:
                if other.file.path not in self.reasons and self._goes_with(other, kept):
                    self.reasons[other.file.path] = f"it goes with {original.file.path}"
                    waiting.append(other)

    def _goes_with(self, other: Original, kept: Original) -> bool:
        if kept.file.slot.path == SHARED and not other.file.slot.suffix:
            return True
        links = other.same_as == kept.file.path or kept.same_as == other.file.path
        return links or self._are_copies(other, kept)

    def _body(self, original: Original) -> str:
        reading, folder = _reading(original), original.file.folder
        body = markdown.trim(reading.body) if reading else original.text
        body = originals.moved(self.existing, body, original.base, folder)
        return imports.without_bridges(body, folder)

    def _reason(self, original: Original) -> str:
        if original.file.path in self.existing.config.own:
            return "the config lists it under `own`"
        if original.is_generated:
            return ""
        if likeness.is_mostly_in(lines(self._bodies[original.file.path]), self._in_source):
            return "the source has most of its text already"
        reading = _reading(original)
        return reading.remarks[0] if reading and reading.remarks else original.obstacle

    def _keep_drifted(self, group: Sequence[Original]) -> None:
        in_order = sorted(group, key=_rank)
        for first, second in self._sharing_a_line(in_order):
            if self._are_copies(first, second) and not self._can_merge(first, second):
                self.keep(second, f"it partly repeats {first.file.path}, and no guess merges them")
                is_peer = bool(first.file.slot.suffix)
                drifted = (first, second) if is_peer else (second,)
                self._drifted.update(each.file.path for each in drifted if _is_an_agents(each))

    def _sharing_a_line(self, group: Sequence[Original]) -> Iterator[tuple[Original, Original]]:
        """Yield the pairs worth comparing, which are few even among thousands of rule files."""
        holders: dict[str, list[int]] = {}
        for place, each in enumerate(group):
            for line in lines(self._bodies[each.file.path]):
                holders.setdefault(line, []).append(place)
        pairs = {pair for places in holders.values() for pair in _across_slots(group, places)}
        yield from ((group[first], group[second]) for first, second in sorted(pairs))

    def _are_copies(self, one: Original, other: Original) -> bool:
        """Whether the two, in different agents' places, hold the same text or once did."""
        texts = [lines(self._bodies[each.file.path]) for each in (one, other)]
        if one.file.slot == other.file.slot or one.is_generated or other.is_generated:
            return False
        if one.file.slot.suffix or other.file.slot.suffix:
            return likeness.is_mostly_in(*sorted(texts, key=size_of))
        return likeness.began_as_copies(*texts)

    def _can_merge(self, first: Original, second: Original) -> bool:
        """Whether one rule can stand for both, with what only the second says in one of its own."""
        one, other = (self._bodies[each.file.path] for each in (first, second))
        if first.file.slot.suffix:
            return one == other and _scope(first) == _scope(second)
        if not Known(one).rest(other):
            return True
        extends = Known(one).is_run_in(other)
        return extends and not second.file.slot.suffix


def _across_slots(group: Sequence[Original], places: list[int]) -> Iterable[tuple[int, int]]:
    by_slot: dict[str, list[int]] = {}
    for place in places:
        by_slot.setdefault(group[place].file.slot.path, []).append(place)
    for some, others in combinations(by_slot.values(), 2):
        yield from ((min(a, b), max(a, b)) for a in some for b in others)


def _rank(original: Original) -> tuple[bool, tuple[int, int]]:
    return bool(original.file.slot.suffix), originals.precedence(original)


def _is_an_agents(original: Original) -> bool:
    return bool(original.file.agent) and not original.file.slot.common


def _reading(original: Original) -> Reading | None:
    file = original.file
    if file.slot.suffix and file.agent and original.text:
        return ADAPTERS[file.agent].read_rule(original.text)
    return None


def _scope(original: Original) -> object:
    reading = _reading(original)
    return reading and (set(reading.paths), re.sub(r"\W+", "", reading.when))
