"""Rules whose `folder` holds no file to work on: it is new, misspelled, or has been renamed."""

from collections.abc import Iterable, Iterator

from syncd.agents.inventory import classify, slots
from syncd.agents.output import SHARED
from syncd.files import paths
from syncd.files.project import Project
from syncd.files.tree import Kind
from syncd.findings import Finding
from syncd.outputs.layout import Layout

MOST_GUESSES = 20  # Each takes a pass over the folders beside it, and more are no typos.
_OURS = {path.split("/")[0] for path in slots()}


def findings(layout: Layout) -> Iterator[Finding]:
    project = layout.project
    firsts = {rule.folder: rule for rule in reversed(layout.rules) if rule.folder}
    empty = {folder: rule for folder, rule in firsts.items() if not _has_work(project, folder)}
    moved = _moved(layout, empty) if empty else {}
    for folder, rule in empty.items():
        message = f"`folder` is {folder}, which holds no file to work on"
        hint = "If the folder was renamed, give its present name."
        finding = Finding("dead-path", rule.path, message, hint)
        if now := moved.get(folder):  # A write would take the rules out of their folder.
            hint = f"It has moved: write `folder: {now}` in each of its rules. If they are not "
            hint += f"meant for that folder, delete {now}/{SHARED}."
            yield finding._replace(hint=hint, blocks=True)
        elif "*" in folder and not project.kind(folder):
            yield finding._replace(hint="For a glob, use `paths`.", blocks=True)
        elif len(empty) <= MOST_GUESSES and (nearest := _nearest(project, folder)):
            yield finding._replace(hint=f"Did you mean `{nearest}`?")
        else:
            yield finding._replace(ceiling="note") if project.kind(folder) else finding


def _has_work(project: Project, folder: str) -> bool:
    if not _OURS.issuperset(project.tree.names(project.absolute(folder))):
        return True
    return any(not classify(path) for path in project.walk(folder))


def _moved(layout: Layout, folders: Iterable[str]) -> dict[str, str]:
    """Where each has gone, going by a shared file elsewhere whose header still names it."""
    headers = {layout.header(folder).text: folder for folder in folders}
    return {
        headers[block.text]: file.folder
        for path, file in layout.existing.files.items()
        if file.slot.path == SHARED and file.folder not in layout.shared
        for block in layout.existing.document(path).blocks[:1]
        if block.text in headers and headers[block.text] != file.folder
    }


def _nearest(project: Project, folder: str) -> str | None:
    from difflib import get_close_matches

    above = paths.parent(folder)
    names = get_close_matches(paths.name(folder), project.tree.children(project.absolute(above)))
    close = (paths.join(above, name) for name in names)
    return next(
        (f for f in close if project.kind(f) is Kind.FOLDER and _has_work(project, f)), None
    )
