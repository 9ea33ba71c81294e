"""`syncd undo`: reverses the last run that wrote to the project."""

import os
import sys

from syncd import terminal, wording
from syncd.errors import Refusal
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import CONFIG, RULES, find_repository
from syncd.writing import history, journal, state
from syncd.writing.reversal import reverse
from syncd.writing.state import Run
from syncd.writing.writer import readable, writing

_LISTED = 20


def run(start: str, dry_run: bool) -> int:
    root = _find_root(start)
    with writing(root, recover=False) as writer:
        pending = journal.pending(root)
        if pending and _is_undo(pending):
            if dry_run:
                terminal.say("Would finish an interrupted `syncd undo`.")
            else:
                writer.recover()
                _tell(writer.recovered)
            return 0
        # Any other interrupted run is taken back from where it stopped: it may be unable to end.
        if not pending and not dry_run:
            writer.recover()
            _tell(writer.recovered)
        last = pending or history.undoable(state.runs(root))
        if last is None:
            hint = "`syncd undo` reverses an init, render, adopt or eject made in this checkout."
            raise Refusal("there is nothing to undo", hint)
        with readable(last):
            changes = reverse(last)
        if dry_run:
            _show_patch(root, changes)
            return 0
        with terminal.progress("Undoing", len(changes)) as advance:
            outcome = writer.apply("undo", changes, advance, undoes=last)
    _report(last, [change for change in changes if change.path not in outcome.raced])
    _tell([f"{path} was saved meanwhile, and is not undone." for path in outcome.raced])
    _tell(outcome.notices)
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


def _show_patch(root: str, changes: list[Change]) -> None:
    from syncd.text.diffs import patch

    prefix = paths.relative(root, find_repository(root) or root)
    text = "".join(patch(change, f"{prefix}/" if prefix else "") for change in changes)
    if sys.stdout.isatty():
        for line in text.splitlines():
            terminal.say(line, line[:1])
    else:
        terminal.raw(text)


def _report(undone: Run, changes: list[Change]) -> None:
    for change in changes[:_LISTED]:
        terminal.say(f"{'removed ' if change.after is None else 'restored'} {change.path}")
    if len(changes) > _LISTED:
        terminal.say(f"... and {len(changes) - _LISTED:,} more")
    files = wording.count(len(changes), "file") if changes else "no file had to change"
    terminal.say(f"Undid `syncd {undone.summary.command}`: {files}.", "good")


def _tell(notices: list[str]) -> None:
    for notice in notices:
        terminal.say(notice, "note")
