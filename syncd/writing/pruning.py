"""The bounds on the history. The only copy of someone's text outlives them."""

import hashlib
import os
import time
from collections.abc import Sequence
from contextlib import suppress

from syncd import wording
from syncd.files import paths
from syncd.files.git import Git
from syncd.files.project import SOURCE, find_repository
from syncd.writing import disk, history, state
from syncd.writing.record import Unreadable
from syncd.writing.state import Run

MAX_RUNS = 200
MAX_BYTES = 100 * 10**6
MAX_AGE = 30 * 24 * 3600


def prune(root: str, runs: Sequence[Run]) -> list[str]:
    """Drops the runs that are past a bound, but never the newest. Gives notices."""
    size, oldest = 0, time.time() - MAX_AGE
    for position, run in enumerate(runs):
        with suppress(Unreadable):
            size += run.summary.size
            if position and (position >= MAX_RUNS or size > MAX_BYTES or run.summary.time < oldest):
                return _drop(root, runs, position)
    return []


def clear_if_unused(root: str, runs: Sequence[Run]) -> list[str]:
    """Drops the whole history once there is no source and nothing left to undo."""
    if not runs or isinstance(root, state.WholeDisk):
        return []
    if os.listdir(paths.join(root, SOURCE)) != [paths.name(state.STATE)]:
        return []
    notices = [] if history.undoable(runs) else _drop(root, runs, 0)
    state.sweep(root)
    return notices


def _drop(root: str, runs: Sequence[Run], start: int) -> list[str]:
    undos = {}
    for run in runs:
        with suppress(Unreadable):
            undos[run.summary.undoes] = run
    notices, kept = [], []
    # Oldest first: a run must not outlive the undo which says that it is undone.
    with suppress(OSError):
        for run in reversed(runs[start:]):
            with suppress(Unreadable):
                notices += [history.late_save(*save) for save in history.rescue_saves(run)]
                kept += _keep_only_copies(run, undos.get(run.name))
                run.delete()
    if kept:
        notices.append(
            f"The history held the only copy of earlier text of {wording.listing(kept)}."
            f" It is now in {state.kept(root)}, until you delete it."
        )
    return notices


def _keep_only_copies(run: Run, undo: Run | None) -> list[str]:
    changes = run.record.changes
    put_back = {undo.record.changes[step].path for step in undo.made()} if undo else set()
    texts = {
        step: text
        for step, change in enumerate(changes)
        if change.handwritten
        and isinstance(text := change.before, bytes)
        and change.path not in put_back
        and os.path.lexists(run.displaced(step, change.path))
        and disk.read(paths.join(run.root, change.path)) != text
    }
    git = Git(run.root, find_repository(run.root) is not None)
    copies = git.blobs([_object_name(text) for text in texts.values()])
    only = [step for step, copy in zip(texts, copies, strict=True) if copy != texts[step]]
    for step in only:
        history.keep(run, run.displaced(step, changes[step].path), step, changes[step].path)
    return [changes[step].path for step in only]


def _object_name(text: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(text), text), usedforsecurity=False).hexdigest()
