"""Finds the instruction files of a project, whichever agent they are for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from syncd.adapters import ADAPTERS
from syncd.agents.adapter import Slot
from syncd.files import paths
from syncd.files.project import SOURCE, Project
from syncd.files.tree import Kind
from syncd.outputs.model import INDEX_FOLDER, SHARED

SHARED_SLOT = Slot(SHARED, common=True)
INDEX_SLOT = Slot(INDEX_FOLDER, ".md")


@dataclass(frozen=True)
class InstructionFile:
    path: str
    folder: str  # The folder that it speaks for.
    slot: Slot
    agent: str | None  # None for a file that is no one agent's.


@cache
def slots() -> dict[str, tuple[Slot, str | None]]:
    own = {slot.path: (slot, name) for name, each in ADAPTERS.items() for slot in each.slots}
    return {SHARED: (SHARED_SLOT, None), INDEX_FOLDER: (INDEX_SLOT, None), **own}


@cache
def _pattern() -> tuple[re.Pattern[str], tuple[str, ...]]:
    """Matches the earliest slot in a path, and gives the endings that are worth the attempt."""
    known = [slot for slot, _ in slots().values()]
    choices = "|".join(
        re.escape(slot.path) + (f"(?=/.*{re.escape(slot.suffix)}$)" if slot.suffix else "$")
        for slot in known
    )
    return re.compile(f"(?:^|/)({choices})"), tuple(s.suffix or s.path for s in known)


def classify(path: str) -> InstructionFile | None:
    match = _pattern()[0].search(path)
    if not match or f"/{SOURCE}/" in f"/{path}":
        return None
    return InstructionFile(path, path[: match.start()], *slots()[match[1]])


def instruction_files(project: Project) -> list[InstructionFile]:
    """Those that exist, as files or links, in path order. Agents load ignored ones too."""
    endings = _pattern()[1]
    listed = {*_unlisted(project), *(path for path in project.files if path.endswith(endings))}
    found = filter(None, map(classify, sorted(listed)))
    return [file for file in found if _is_there(project, file.path)]


def _is_there(project: Project, path: str) -> bool:
    folder = paths.parent(path)
    return project.kind(path) in (Kind.FILE, Kind.LINK) and project.real(folder) == folder


def _unlisted(project: Project) -> Iterator[str]:
    for path in project.listing.ignored:
        if not path.endswith("/"):
            yield path
            continue
        # Git does not enter an ignored folder. Look only where it is, or leads to, a slot.
        for slot, _ in slots().values():
            for lead in paths.lineage(slot.path)[1:]:
                if f"/{path}".endswith(f"/{lead}/"):
                    yield from _in_slot(project, path[: -len(lead) - 1].rstrip("/"), [slot])
    for folder in project.nested_repositories:
        yield from _in_slot(project, folder, (slot for slot, _ in slots().values()))


def _in_slot(project: Project, folder: str, wanted: Iterable[Slot]) -> Iterator[str]:
    for slot in wanted:
        path = paths.join(folder, slot.path)
        yield from project.walk(path) if slot.suffix else [path]
