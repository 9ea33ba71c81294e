"""What `init`, `render`, `adopt` and `eject` share: refuse, preview, or write and report."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from syncd import wording
from syncd.errors import worded_for
from syncd.files.change import Change
from syncd.files.project import Project, find_root, reader_in, repository_prefix
from syncd.fixes import Reader
from syncd.layers.privacy import is_personal
from syncd.model.findings import Finding, for_reader
from syncd.secrets import REDACTED
from syncd.text import diffs
from syncd.views import terminal
from syncd.writing.writer import Outcome, Writer, writing

LISTED = 12


class Run:
    """One command that may write. There is no writer in a dry run, which prints a patch."""

    def __init__(
        self, command: str, project: Project, writer: Writer | None, reader: Reader
    ) -> None:
        self.command, self.project, self._writer, self._reader = command, project, writer, reader
        self.outcome = Outcome()

    def apply(self, changes: Sequence[Change]) -> Outcome:
        if not self._writer:
            return preview(self.project.root, changes)
        self.project.require_checked_out(changes)
        with terminal.progress(f"Writing {len(changes):,} files", len(changes)) as advance:
            self.outcome = outcome = self._writer.apply(self.command, changes, advance)
        tell(outcome.notices)
        tell([f"{path} was saved meanwhile. Run the command again." for path in outcome.raced])
        return outcome

    def refuse(self, refusals: Sequence[Finding]) -> int:
        return refuse(for_reader(refusals, self._reader))

    def conclude(self, findings: Sequence[Finding]) -> int:
        return conclude(for_reader(findings, self._reader), self.outcome, not self._writer)


@contextmanager
def opened(start: str, command: str, dry_run: bool) -> Iterator[Run]:
    """Lock and read the project that holds the folder `start`."""
    root = find_root(start)
    reader = reader_in(start, root)
    with worded_for(reader), nullcontext() if dry_run else writing(root) as writer:
        tell(writer.recovered if writer else ())
        yield Run(command, Project.open(root), writer, reader)


def preview(root: str, changes: Sequence[Change]) -> Outcome:
    prefix = repository_prefix(root)
    patches = [(is_personal(each), diffs.patch(each, prefix and f"{prefix}/")) for each in changes]
    text = "".join(patch for private, patch in patches if not private)
    # `git apply` would write personal text without having git ignore it.
    if personal := "".join(patch for private, patch in patches if private):
        for line in f"Personal files, not in the patch:\n{personal}".split("\n"):
            terminal.remark(line)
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
