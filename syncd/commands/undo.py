"""`syncd undo`: reverses the last run that wrote to the project."""

from collections.abc import Callable

from syncd import terminal, wording
from syncd.commands import applying
from syncd.errors import Refusal
from syncd.files.project import CONFIG, RULES, find_root
from syncd.writing import history, journal, state
from syncd.writing.reversal import reverse
from syncd.writing.state import Run
from syncd.writing.writer import Writer, readable, writing


def run(start: str, dry_run: bool) -> int:
    # A history marks a project too: it is all that `eject` leaves.
    root = find_root(start, (CONFIG, RULES, state.STATE))
    with writing(root, recover=False) as writer:
        return undo_last(writer, dry_run)


def undo_last(writer: Writer, dry_run: bool, worded: Callable[[str], str] = str) -> int:
    """`worded` puts each line that is said into the reader's terms."""
    root, pending = writer.root, journal.pending(writer.root)
    finishes = pending is not None and _is_undo(pending)
    # Any other interrupted run is taken back from where it stopped: it may be unable to end.
    if (finishes or not pending) and not dry_run:
        writer.recover()
        applying.tell([*map(worded, writer.recovered)])
    if finishes:
        if dry_run:
            terminal.say(worded("Would finish an interrupted `syncd undo`."))
        return 0
    last = pending or history.undoable(state.runs(root))
    if last is None:
        hint = "`syncd undo` reverses an init, render, adopt or eject made in this checkout."
        raise Refusal("there is nothing to undo", hint)
    with readable(last):
        changes = reverse(last)
    if dry_run:
        applying.preview(root, changes)
        return 0
    with terminal.progress("Undoing", len(changes)) as advance:
        outcome = writer.apply("undo", changes, advance, undoes=last)
    done = [c._replace(path=worded(c.path)) for c in changes if c.path not in outcome.raced]
    applying.list_changes(done, outcome)
    raced = (f"{path} was saved meanwhile, and is not undone." for path in outcome.raced)
    applying.tell([*map(worded, (*raced, *outcome.notices))])
    files = wording.count(len(done), "file") if done else "no file had to change"
    terminal.say(worded(f"Undid `syncd {last.summary.command}`: {files}."), "good")
    return 1 if outcome.raced else 0


def _is_undo(run: Run) -> bool:
    with readable(run):
        return bool(run.summary.undoes)
