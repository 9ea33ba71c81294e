"""`init`, `render`, `check`, `adopt`, `undo` and `eject`, with `--user`."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from syncd import wording
from syncd.adapters import ADAPTERS
from syncd.adopting import user_importing, user_review
from syncd.adopting.user_decision import decide, ejection
from syncd.commands import applying
from syncd.commands.check import failing_in
from syncd.commands.render import replaced_text
from syncd.commands.undo import undo_last
from syncd.errors import UsageError
from syncd.files import paths
from syncd.files.project import CONFIG, RULES, SOURCE
from syncd.layers.home import open_home
from syncd.model.findings import Finding
from syncd.planning.decision import Decision
from syncd.views import terminal
from syncd.views.formats import json, text
from syncd.views.telling import Teller
from syncd.views.user_writing import on_disk, told, user_writer
from syncd.writing import late_saves
from syncd.writing.writer import Outcome, Writer


class _Run:
    """One command that may write. There is no writer in a dry run."""

    def __init__(self, command: str, writer: Writer | None) -> None:
        self.command, self.writer, self.home = command, writer, open_home()
        self.teller, self.outcome = Teller(self.home), Outcome()
        self.say(*(writer.recovered if writer else ()), style="note")

    def say(self, *lines: str, style: str | None = None) -> None:
        for line in lines if self.writer else ():
            terminal.say(self.teller.text(line), style)

    def remark(self, remarks: Sequence[tuple[str, str]]) -> None:
        for path, remark in remarks:
            terminal.remark(self.teller.text(f"{path} {remark}."))

    def refuse(self, refusals: Sequence[Finding]) -> int:
        return applying.refuse(self.teller.findings(refusals))

    def carry_out(
        self, decision: Decision, *done: str, unlisted: Collection[str] = (), notes: bool = False
    ) -> int:
        """Refuses, previews or writes, says what is still wrong, and gives the exit status."""
        if decision.refusals:
            return self.refuse(decision.refusals)
        changes = on_disk(self.home, decision.changes)
        if self.writer:
            self.outcome = outcome = self.writer.apply(self.command, changes)
            made = zip(decision.changes, changes, strict=True)
            named = [each for each, real in made if real.path not in outcome.raced]
            named = [each for each in named if each.path not in unlisted]
            raced = (f"{p} was saved meanwhile. Run the command again." for p in outcome.raced)
            self.say(*outcome.notices, *raced, style="note")
            self.say(*done)
            shown = [each._replace(path=self.teller.path(each.path)) for each in named]
            applying.list_changes(shown, outcome)
            self.say(*(replaced_text(decision, outcome) if notes else ()), style="note")
        else:
            applying.preview("/", changes)
        findings = self.teller.findings(decision.graded(decision.standing))
        return applying.conclude(findings, self.outcome, not self.writer)


@contextmanager
def _running(command: str, dry_run: bool) -> Iterator[_Run]:
    with told(), ExitStack() as held:
        yield _Run(command, None if dry_run else held.enter_context(user_writer()))


def init(agents: Sequence[str] | None, dry_run: bool) -> int:
    with _running("init", dry_run) as run:
        if run.home.kind(CONFIG):
            hint = "Run `syncd adopt` to take in new handwritten files, or `syncd render`."
            raise UsageError(f"there are already user-level rules in {SOURCE}/", hint)
        edits, intake = user_importing.start(run.home, agents)
        decision = decide(run.home, edits)
        origins, rules = [each.origin for each in intake.drafts if each.origin], len(intake.drafts)
        files = [*(each.path for each in intake.cleared), *origins]
        news = f"Imported {wording.listing(files)} as {wording.count(rules, 'rule')}."
        status = run.carry_out(decision, news if files else "Found no instructions to import.")
        run.remark(intake.remarks)
        if decision.refusals:
            return status
        for draft in (draft for draft in intake.drafts if draft.agents):
            titles = wording.listing(ADAPTERS[name].title for name in draft.agents)
            run.say(f"{draft.path} is only for {titles}. Remove its `agents` to share it.")
        run.say(f"From now on, edit {RULES}/ and run `syncd render`.", style="good")
        run.say("`syncd undo` puts everything back as it was.")
        return status


def render(dry_run: bool, force: bool) -> int:
    with _running("render", dry_run) as run:
        decision = decide(run.home, discard=lambda path: force)
        status = run.carry_out(decision, notes=True)
        if not status:
            files = wording.count(len(decision.plan.outputs), "output")
            run.say(f"{files} {'now ' if decision.changes else ''}in sync.", style="good")
        return status


def adopt(start: str, files: Sequence[str], keep: str | None, dry_run: bool) -> int:
    with _running("adopt", dry_run) as run:
        now = decide(run.home)
        if now.source.conflicts:
            return run.refuse(now.refusals)
        only = {run.home.relative(paths.resolve(start, os.path.expanduser(f))) for f in files}
        if others := only - now.plan.layout.existing.files.keys():
            hint = "Name a file that `syncd check` reports, or none for all."
            raise UsageError("this is not a user-level file that syncd manages", hint, min(others))
        taken = user_importing.adoption(now.plan, only, keep)
        if taken.conflicts:
            return run.refuse(taken.conflicts)
        run.remark(taken.remarks)
        done = taken.done or ["Nothing to adopt"] * (not taken.edits and not taken.settled)
        decision = decide(run.home, taken.edits, taken.settled.__contains__)
        sources = {change.path for change in taken.edits if change.after is not None}
        sources -= decision.plan.outputs.keys()
        return run.carry_out(decision, *(f"{line}." for line in done), unlisted=sources)


def eject(dry_run: bool) -> int:
    with _running("eject", dry_run) as run:
        decision = ejection(run.home)
        status = run.carry_out(decision)
        if not decision.refusals:
            run.say("The user-level files are plain files now, and yours to edit.", style="good")
            gone = {change.path for change in decision.changes}
            if kept := [rule.path for rule in decision.source.rules if rule.path not in gone]:
                why = "which the files link to or do not hold"
                run.say(f"These rules stay, {why}: {wording.listing(kept)}.", style="note")
            run.say("`syncd undo` brings the source back.")
        return status


def undo(dry_run: bool) -> int:
    with told(), user_writer(recover=False) as writer:
        return undo_last(writer, dry_run, Teller(open_home()).text)


def check(
    format: str, strict: bool, agents: Sequence[str] | None, staged: bool, everything: bool
) -> int:
    if staged or format not in ("text", "json"):
        option = "--staged" if staged else f"--format {format}"
        raise UsageError(f"{option} is for a repository", "Leave it out with --user.")
    with failing_in(format, ""), told():
        home = open_home()
        found = text.worst_first(Teller(home).findings(user_review.findings(home, agents)))
    for reminder in late_saves.reminders(home.root):
        print(terminal.inert(Teller(home).text(reminder)), file=sys.stderr)
    if format == "json":
        terminal.raw(json.document([f._replace(path=os.path.expanduser(f.path)) for f in found]))
    else:
        text.show(found, everything)
    fatal = ("error", "warning") if strict else ("error",)
    return int(any(finding.severity in fatal for finding in found))
