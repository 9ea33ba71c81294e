"""`syncd render`: writes the outputs."""

from syncd import terminal, wording
from syncd.commands import applying
from syncd.decision import Decision, decide
from syncd.writing.writer import Outcome


def run(start: str, dry_run: bool = False, force: bool = False) -> int:
    with applying.opened(start, "render", dry_run) as job:
        project = job.project
        decision = decide(project, discard=lambda path: force)
        if decision.refusals:
            return job.refuse(decision.refusals)
        outcome = job.apply(decision.changes)
    standing = decision.graded(decision.standing)
    if not dry_run:
        _report(decision, outcome)
    status = job.conclude(standing)
    if not dry_run and not status:
        files = wording.count(len(decision.plan.outputs), "output")
        terminal.say(f"{files} {'now ' if decision.changes else ''}in sync.", "good")
    return status


def _report(decision: Decision, outcome: Outcome) -> None:
    applying.list_changes(decision.changes, outcome)
    rewritten = {change.path for change in decision.changes if change.before}
    gaps = [each for each in decision.plan.mended if each.code == "missing"]
    gaps = [each for each in gaps if each.path in rewritten]
    if gaps:
        applying.tell(
            [f"Added new or missing blocks to {wording.listing(each.path for each in gaps)}."]
        )
    by_hand = {change.path for change in decision.changes if change.handwritten}
    if restyled := sorted(by_hand - {each.path for each in decision.plan.discarded}):
        files = wording.listing(restyled)
        applying.tell([f"Replaced reformatted text in {files}. It is kept in {outcome.kept_in}."])
    if discarded := [each.path for each in decision.plan.discarded]:
        where = f"The text is kept in {outcome.kept_in}, and `syncd undo` brings it back."
        applying.tell([f"Discarded the edits in {wording.listing(discarded)}. {where}"])
