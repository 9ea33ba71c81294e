"""What `init`, `render`, `adopt` and `eject` share: refuse, preview, or write and report."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from syncd import terminal, wording
from syncd.files.change import Change
from syncd.files.project import Project, repository_prefix
from syncd.findings import Finding
from syncd.outputs.privacy import is_personal
from syncd.secrets import REDACTED
from syncd.text import diffs
from syncd.writing.writer import Outcome, writing

LISTED = 12

Apply = Callable[[Sequence[Change]], Outcome]


@contextmanager
def opened(root: str, command: str, dry_run: bool) -> Iterator[tuple[Project, Apply]]:
    """The project, read under the lock, and the way to change it. A dry run prints a patch."""
    if dry_run:
        yield Project.open(root), lambda changes: preview(root, changes)
        return
    with writing(root) as writer:
        tell(writer.recovered)
        project = Project.open(root)

        def apply(changes: Sequence[Change]) -> Outcome:
            project.require_checked_out(changes)
            with terminal.progress(f"Writing {len(changes):,} files", len(changes)) as advance:
                outcome = writer.apply(command, changes, advance)
            tell(outcome.notices)
            tell([f"{path} was saved meanwhile. Run the command again." for path in outcome.raced])
            return outcome

        yield project, apply


def preview(root: str, changes: Sequence[Change]) -> Outcome:
    prefix = repository_prefix(root)
    patches = [(is_personal(each), diffs.patch(each, prefix and f"{prefix}/")) for each in changes]
    text = "".join(patch for private, patch in patches if not private)
    # `git apply` would write personal text without having git ignore it.
    if personal := "".join(patch for private, patch in patches if private):
        print(terminal.inert(f"Personal files, not in the patch:\n{personal}"), file=sys.stderr)
    if sys.stdout.isatty():
        for line in text.splitlines():
            terminal.say(line, line[:1])
    else:
        terminal.raw(text)
    if REDACTED in text:
        print(f"Secrets show as {REDACTED}, so do not apply this patch.", file=sys.stderr)
    return Outcome()


def refuse(refusals: Sequence[Finding]) -> int:
    terminal.show_findings(refusals, sys.stderr)
    print(terminal.paint("Nothing was written.", "error", sys.stderr), file=sys.stderr)
    return 1


def list_changes(changes: Sequence[Change], outcome: Outcome) -> None:
    done = [c for c in changes if c.path not in outcome.raced and c.alters]
    for change in done[:LISTED]:
        verb = "removed" if change.after is None else "updated" if change.before else "created"
        terminal.say(f"{verb} {change.path}")
    if done[LISTED:]:
        terminal.say(f"... and {wording.count(len(done) - LISTED, 'more file')}")


def tell(notices: Sequence[str]) -> None:
    for notice in notices:
        terminal.say(notice, "note")


def conclude(findings: Sequence[Finding], outcome: Outcome, dry_run: bool) -> int:
    """Shows what is still wrong, and gives the exit status. A dry run's stdout is its patch."""
    shown = [finding for finding in findings if finding.severity != "note"]
    terminal.show_findings(shown, sys.stderr if dry_run else None)
    return int(bool(outcome.raced) or any(each.severity == "error" for each in findings))
