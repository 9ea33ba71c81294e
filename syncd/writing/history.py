"""What earlier runs hold: the next run to undo, and text to keep for good."""

from collections.abc import Sequence
from contextlib import suppress

from syncd.files import disk, paths
from syncd.storage import state
from syncd.storage.run_record import Unreadable
from syncd.storage.state import Run
from syncd.writing import upkeep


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
    upkeep.make_ignored(root, state.kept(root), 0o700)
    kept = f"{state.kept(root)}/{name}"
    while not disk.move(file, paths.join(root, kept)):
        kept += "~"
    return kept
