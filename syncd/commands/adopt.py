"""`syncd adopt`: takes edits and handwritten files into the source, then renders."""

import os
from collections.abc import Sequence

from syncd.adopting.adoption import adoption
from syncd.adopting.skills import named
from syncd.commands import applying
from syncd.errors import UsageError
from syncd.files import paths
from syncd.files.tree import Kind
from syncd.layers.existing import Existing
from syncd.layers.inventory import misnamed_files
from syncd.layers.privacy import BORROWED
from syncd.model.findings import without_private_diffs
from syncd.planning.decision import decide
from syncd.views import terminal


def run(start: str, files: Sequence[str], keep: str | None, dry_run: bool) -> int:
    with applying.opened(start, "adopt", dry_run) as job:
        project = job.project
        now = decide(project)
        if now.source.conflicts:
            return job.refuse(now.refusals)
        only = {_named(now.plan.layout.existing, start, typed) for typed in files}
        taken = adoption(now.plan, only, keep)
        if taken.conflicts:
            return job.refuse(without_private_diffs(taken.conflicts, project.is_private))
        decision = decide(project, taken.edits, taken.is_settled(project))
        if decision.refusals:
            return job.refuse(decision.refusals)
        outcome = job.apply(decision.changes)
    for path, remark in taken.remarks:
        terminal.remark(f"{path} {remark}.")
    if not dry_run:
        for line in taken.done:
            terminal.say(f"{line}.")
        if not taken.done and not taken.edits and not taken.settled:
            terminal.say("Nothing to adopt.")
        sources = {change.path for change in taken.edits if change.after is not None}
        sources -= decision.plan.outputs.keys()
        applying.list_changes([c for c in decision.changes if c.path not in sources], outcome)
    status = job.conclude(decision.graded(decision.standing))
    return status or int(bool(only & taken.declined))


def _named(existing: Existing, start: str, typed: str) -> str:
    """A link is named for itself, unless it is an output's twin."""
    # Messages give paths from the root, wherever the command was started.
    spellings = [paths.resolve(base, typed) for base in (start, existing.project.root)]
    folder, name = os.path.split(next(filter(os.path.lexists, spellings), spellings[0]))
    path = existing.project.relative(paths.join(os.path.realpath(folder), name))
    if skill := named(existing.project, path, typed):
        return skill
    real = existing.project.real(path)
    if real in existing.files and existing.is_marked(real):
        return real
    if path in existing.files or any(f.path == path for f in misnamed_files(existing.project)):
        return path
    if path in BORROWED and existing.project.kind(path) and not existing.project.is_shared(path):
        return path
    if existing.project.kind(path) is None:
        raise UsageError("there is no such file in this project", "Check the path.", typed)
    if existing.is_elsewhere(path):
        hint = "Take it out of `exclude`, or run syncd in the project that holds it."
        raise UsageError("this file is excluded, or belongs to another project", hint, typed)
    if existing.project.kind(path) is Kind.FOLDER:
        raise UsageError("this is a folder", "Name a file in it, or none to adopt all.", typed)
    hint = f'To give it to the agents, make a rule with include: "{path}".'
    raise UsageError("this is not an instruction file", hint, typed)
