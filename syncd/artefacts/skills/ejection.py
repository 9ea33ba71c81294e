"""What `eject` makes of the skills: plain folders where the agents find them."""

from collections.abc import Iterator

from syncd.artefacts.plan import Plan
from syncd.artefacts.skills.copy import Copy
from syncd.files import paths
from syncd.files.change import Change
from syncd.layers.skill_places import FOLDERS, RECORD


def ejected(plan: Plan) -> list[Change]:
    """Remove the records, and each file of the source that a copy holds."""
    project = plan.layout.project
    records = [copy.path(RECORD) for copy in plan.noted(Copy)]
    gone = dict.fromkeys([*records, *_copied_sources(plan)])
    return [Change(path, project.content(path), None, handwritten=True) for path in gone]


def _copied_sources(plan: Plan) -> Iterator[str]:
    """Yield the source's files, unless an agent's folder links to them or clones lack the copy."""
    project = plan.layout.project
    for copy in plan.noted(Copy):
        name = paths.name(copy.folder)
        is_linked = any(project.real(f"{folder}/{name}") == copy.source for folder in FOLDERS)
        is_shared = plan.ignored.isdisjoint(map(copy.path, copy.wanted))
        if is_shared and not is_linked and copy.wanted.keys().isdisjoint(copy.edited):
            yield from (f"{copy.source}/{each}" for each in copy.wanted)
