"""`syncd render`: writes the outputs."""

from collections.abc import Iterator

from syncd import wording
from syncd.commands import applying
from syncd.planning.decision import Decision, decide
from syncd.views import terminal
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
        applying.list_changes(decision.changes, outcome)
        applying.tell(list(replaced_text(decision, outcome)))
    status = job.conclude(standing)
    if not dry_run and not status:
        files = wording.count(len(decision.plan.outputs), "output")
        terminal.say(f"{files} {'now ' if decision.changes else ''}in sync.", "good")
    return status


def replaced_text(decision: Decision, outcome: Outcome) -> Iterator[str]:
    """Yield a line for each way in which the write went over what a person had left."""
    rewritten = {change.path for change in decision.changes if change.before}
    gaps = [f.path for f in decision.plan.mended if f.code == "missing" and f.path in rewritten]
    if gaps:
        yield f"Added new or missing blocks to {wording.listing(gaps)}."
    by_hand = {change.path for change in decision.changes if change.handwritten}
    if restyled := sorted(by_hand - {each.path for each in decision.plan.discarded}):
        files = wording.listing(restyled)
        yield f"Replaced reformatted text in {files}. It is kept in {outcome.kept_in}."
    if discarded := [each.path for each in decision.plan.discarded]:
        where = f"The text is kept in {outcome.kept_in}, and `syncd undo` brings it back."
        yield f"Discarded the edits in {wording.listing(discarded)}. {where}"
