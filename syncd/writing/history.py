"""What earlier runs hold: old versions, the next run to undo, and saves that came too late."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from syncd.files import paths
from syncd.writing import disk, state
from syncd.writing.record import Unreadable
from syncd.writing.state import Run


def versions(root: str, path: str) -> Iterator[bytes]:
    """Each content that a recorded run found or left at a project path, once, newest first."""
    seen = set()
    for run in state.runs(root):
        try:
            changes = run.record.changes if run.may_touch(path) else []
        except Unreadable:
            continue
        for content in (each for c in changes if c.path == path for each in (c.after, c.before)):
            if isinstance(content, bytes) and content not in seen:
                seen.add(content)
                yield content


def undoable(runs: Sequence[Run]) -> Run | None:
    """The newest run that is not an undo and was not undone. It may prove to be unreadable."""
    undone = set()
    for run in runs:
        with suppress(Unreadable):
            if run.summary.undoes:
                undone.add(run.summary.undoes)
                continue
        if run.name not in undone:
            return run
    return None


def rescue_saves(run: Run, thorough: bool = True) -> list[tuple[str, str]]:
    """Moves out of a run each displaced file that holds something its record does not.

    An editor that had the file open goes on writing to it, wherever it is by now. Gives pairs
    of the path that was saved and where the save is kept. Unless `thorough`, only files
    modified since the run began are read.
    """
    began = os.lstat(run.record_file).st_mtime_ns
    rescued = []
    for name in sorted(os.listdir(run.folder)):
        step, file = name.partition("-")[0], f"{run.folder}/{name}"
        if not step.isdecimal() or not (thorough or os.lstat(file).st_mtime_ns >= began):
            continue
        for change in run.record.changes[int(step) : int(step) + 1]:
            if disk.read(file) not in (change.before, change.after):
                rescued.append((change.path, keep(run, file, int(step), change.path)))
    return rescued


def keep(run: Run, file: str, step: int, path: str) -> str:
    """Moves a file to where no bound applies. Gives its new project path."""
    state.make_ignored(run.root, state.kept(run.root), 0o700)
    kept = f"{state.kept(run.root)}/{run.name}-{paths.name(run.displaced(step, path))}"
    while not disk.move(file, paths.join(run.root, kept)):
        kept += "~"
    return kept


def late_save(path: str, kept: str) -> str:
    return f"{path} was saved just as syncd replaced it. That save is kept in {kept}."
