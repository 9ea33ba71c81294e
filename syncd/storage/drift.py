"""Judges stored parts against what the source gives now, whatever holds them.

A part is the unit of drift: a block of an instruction file, or a file of a skill.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, Generic, TypeVar

from syncd import fixes
from syncd.fixes import Command, Fix
from syncd.model.findings import Finding
from syncd.text import diffs

ADOPT = Fix("Run {} to keep it for every agent, or {} to discard it.", fixes.adopt(), fixes.FORCE)
IGNORED = Fix(
    "Git ignores this file, so it cannot be adopted. Make the change in the source, then run {}.",
    fixes.FORCE,
)

DELETED = Fix("Deleted on purpose? Run {}. Otherwise {}.", fixes.adopt(), fixes.FORCE)
UNTOLD = Fix(
    "Run {} to keep this side, or {} to keep the source's. In a shallow clone, {} lets syncd tell.",
    fixes.adopt(keep="output"),
    fixes.FORCE,
    Command("git fetch --unshallow"),
)

Key = TypeVar("Key", bound=Hashable)
Found = TypeVar("Found")
Wanted = TypeVar("Wanted")


class State(Enum):
    FINE = auto()
    REFORMATTED = auto()  # A formatter has been over it, and the source has not changed since.
    STALE = auto()  # The source has had it before, so a write loses nothing.
    EDITED = auto()
    MISSING = auto()
    DELETED = auto()  # A person has taken it out.
    UNTOLD = auto()  # The earlier versions that would tell whose change it is are not here.

    @property
    def is_held(self) -> bool:
        """Whether a write might undo a person's work."""
        return self in (State.EDITED, State.DELETED, State.UNTOLD)


@dataclass(slots=True)
class Verdict(Generic[Key, Found, Wanted]):
    key: Key
    found: Found | None
    wanted: Wanted | None
    state: State


class Storage(ABC, Generic[Key, Found, Wanted]):
    """How parts sit in one file or folder."""

    # A code and the words for a part, `{}`, that is absent, and for one that should be.
    missing: ClassVar[tuple[str, str]]
    unwanted: ClassVar[tuple[str, str]]

    @abstractmethod
    def state(self, key: Key, found: Found, wanted: Wanted | None) -> State: ...

    @abstractmethod
    def absence(self, key: Key, wanted: Wanted) -> State:
        """Judge a part that is not there."""

    @abstractmethod
    def place(self, key: Key, found: Found | None) -> tuple[str, int | None, str]:
        """Return the part's path, its line, and what messages call it."""

    @abstractmethod
    def texts(self, found: Found, wanted: Wanted) -> tuple[str, str]:
        """Return both sides as a diff shows them."""

    @abstractmethod
    def unwanted_edit(self, key: Key) -> str:
        """Return the words for an edited part, `{}`, that the source does not give here."""

    def judge(
        self, found: Iterable[tuple[Key, Found]], wanted: Mapping[Key, Wanted]
    ) -> Iterator[Verdict[Key, Found, Wanted]]:
        """Yield a verdict for each part that is there, then for each that is missing."""
        unseen = dict(wanted)
        for key, part in found:
            target = unseen.pop(key, None)
            yield Verdict(key, part, target, self.state(key, part, target))
        for key, target in unseen.items():
            yield Verdict(key, None, target, self.absence(key, target))

    def finding(self, verdict: Verdict[Key, Found, Wanted]) -> Finding:
        """Put into words a verdict that is not fine."""
        found, wanted, is_edit = verdict.found, verdict.wanted, verdict.state is State.EDITED
        path, line, name = self.place(verdict.key, found)
        diff = ""
        if verdict.state is State.DELETED:
            return Finding("edited", path, f"{name} was deleted here", DELETED)
        if verdict.state is State.UNTOLD:
            if found is not None and wanted is not None:
                now, source = self.texts(found, wanted)
                diff = diffs.short(source, now)
            message = f"{name} differs from the source, and whether it was edited or is out of "
            message += "date cannot be told: the clone is shallow, or there is no history"
            return Finding("edited", path, message, UNTOLD, line, diff)
        if found is None:
            code, words = self.missing
        elif wanted is None:
            code, words = ("edited", self.unwanted_edit(verdict.key)) if is_edit else self.unwanted
        elif is_edit:
            code, words = "edited", "{} was edited here"
            now, source = self.texts(found, wanted)
            diff = diffs.short(source, now)
        else:
            code, words = "stale", "{} is out of date"
            diff = diffs.short(*self.texts(found, wanted))
        fix = ADOPT if is_edit else fixes.RUN_RENDER
        return Finding(code, path, words.format(name), fix, line, diff)
