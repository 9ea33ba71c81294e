"""`syncd eject`: leaves plain instruction files, and removes the source."""

from syncd.adopting.ejection import ejection
from syncd.commands import applying
from syncd.files.project import LOCAL
from syncd.model.findings import graded
from syncd.views import terminal
from syncd.writing.state import STATE


def run(start: str, dry_run: bool) -> int:
    with applying.opened(start, "eject", dry_run) as job:
        project = job.project
        decision = ejection(project)
        if decision.refusals:
            return job.refuse(decision.refusals)
        outcome = job.apply(decision.changes)
    if not dry_run:
        applying.list_changes(decision.changes, outcome)
    status = job.conclude(graded(decision.standing, {}))
    if not dry_run:
        terminal.say("The instruction files are plain files now, and yours to edit.", "good")
        terminal.say(f"`syncd undo` brings the source back, for as long as you keep {STATE}/.")
        if project.kind(LOCAL):
            terminal.say(f"Keep {LOCAL}/: some personal rules may exist nowhere else.", "note")
    return status
