"""What earlier runs hold: old versions, the next run to undo, and text to keep for good."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from syncd.files import disk, paths
from syncd.writing import state
from syncd.writing.record import Unreadable
from syncd.writing.state import Run


def versions(root: str, path: str) -> Iterator[bytes]:
    """Yield each content that a run found or left at a project path, once, newest first."""
    seen = set()
    for run in state.runs(root):
        try:
            changes = [change for _, change in run.changes(lambda _, each: each.path == path)]
        except Unreadable:
            continue
        for content in (each for change in changes for each in (change.after, change.before)):
            if isinstance(content, bytes) and content not in seen:
                seen.add(content)
                yield content


def undoable(runs: Sequence[Run]) -> Run | None:
    """Return the newest run that is no undo and was not undone. It may prove unreadable."""
    undone = set()
    for run in runs:
        with suppress(Unreadable):
            if run.summary.undoes:
                undone.add(run.summary.undoes)
                continue
        if run.name not in undone:
            return run
    return None


def keep(root: str, file: str, name: str) -> str:
    """Move a file to where no bound applies. Return its new project path."""
    state.make_ignored(root, state.kept(root), 0o700)
    kept = f"{state.kept(root)}/{name}"
    while not disk.move(file, paths.join(root, kept)):
        kept += "~"
    return kept
