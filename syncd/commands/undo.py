"""`syncd undo`: reverses the last run that wrote to the project."""

import os

from syncd import terminal, wording
from syncd.commands import applying
from syncd.errors import Refusal
from syncd.files import paths
from syncd.files.project import CONFIG, RULES, find_repository
from syncd.writing import history, journal, state
from syncd.writing.reversal import reverse
from syncd.writing.state import Run
from syncd.writing.writer import readable, writing


def run(start: str, dry_run: bool) -> int:
    root = _find_root(start)
    with writing(root, recover=False) as writer:
        pending = journal.pending(root)
        if pending and _is_undo(pending):
            if dry_run:
                terminal.say("Would finish an interrupted `syncd undo`.")
            else:
                writer.recover()
                applying.tell(writer.recovered)
            return 0
        # Any other interrupted run is taken back from where it stopped: it may be unable to end.
        if not pending and not dry_run:
            writer.recover()
            applying.tell(writer.recovered)
        last = pending or history.undoable(state.runs(root))
        if last is None:
            hint = "`syncd undo` reverses an init, render, adopt or eject made in this checkout."
            raise Refusal("there is nothing to undo", hint)
        with readable(last):
            changes = reverse(last)
        if dry_run:
            with applying.opened(root, "undo", dry_run) as (_, preview):
                preview(changes)
            return 0
        with terminal.progress("Undoing", len(changes)) as advance:
            outcome = writer.apply("undo", changes, advance, undoes=last)
    applying.list_changes(changes, outcome)
    applying.tell([f"{path} was saved meanwhile, and is not undone." for path in outcome.raced])
    applying.tell(outcome.notices)
    done = sum(change.path not in outcome.raced for change in changes)
    files = wording.count(done, "file") if done else "no file had to change"
    terminal.say(f"Undid `syncd {last.summary.command}`: {files}.", "good")
    return 1 if outcome.raced else 0


def _find_root(start: str) -> str:
    """As for other commands, but a history marks a project too: it is all that `eject` leaves."""
    top = find_repository(start)
    for folder in reversed(paths.lineage(start)):
        marks = (paths.join(folder, mark) for mark in (CONFIG, RULES, state.STATE))
        if folder == top or any(map(os.path.lexists, marks)):
            return folder
    return start


def _is_undo(run: Run) -> bool:
    with readable(run):
        return bool(run.summary.undoes)
