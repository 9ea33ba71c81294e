"""Makes the plan: one step for each path, in a safe order."""

from collections.abc import Callable, Iterable

from syncd import fixes, wording
from syncd.adapters import ADAPTERS
from syncd.artefacts import letter_case
from syncd.artefacts.instructions import naming, places
from syncd.artefacts.instructions.layout import Layout
from syncd.artefacts.instructions.step import Step
from syncd.artefacts.plan import Plan
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.tree import MAX_READ, Kind
from syncd.model.findings import Finding
from syncd.model.output import SHARED, Output


def make_plan(layout: Layout, discard: Callable[[str], bool], keep_format: bool = True) -> Plan:
    """`discard` tells, by path, where edits give way to the source."""
    plan = Plan(layout)
    items = list(layout.outputs())
    plan.standing += (item for item in items if isinstance(item, Finding))
    plan.outputs = naming.by_path([item for item in items if isinstance(item, Output)])
    obstacles = places.obstacles(layout, plan.outputs.values())
    plan.standing += obstacles.values()
    project = layout.project
    plan.ignored = project.ignored(path for path in plan.outputs if path not in obstacles)
    fixed = {path: data for each in ADAPTERS.values() for path, data in each.fixed_files.items()}
    files = (path for path, file in layout.existing.files.items() if not file.slot.personal)
    others = letter_case.without_other_spellings(project, files, plan.outputs)
    for path in sorted({*plan.outputs, *others, *fixed} - obstacles.keys()):
        step = Step(plan, path, discard(path), keep_format)
        if path in fixed:
            step.settle_fixed(fixed[path])
        elif step.is_link:
            step.settle_link()
        else:
            step.settle_document()
    plan.changes.sort(key=lambda change: _turn(change, plan))
    plan.standing += _diverged(layout)
    return plan


def oversized_outputs(plan: Plan) -> Iterable[Finding]:
    """Refuse to write an output that syncd could not read again."""
    for change in plan.changes:
        if isinstance(change.after, bytes) and len(change.after) >= MAX_READ:
            message = "this output would reach 16 MiB, the limit"
            hint = "Shorten its rules, or scope some with `paths` or `when`."
            yield Finding("truncated", change.path, message, hint, blocks=True)


def ignored_outputs(plan: Plan) -> Iterable[Finding]:
    fitted = {path for path in plan.ignored if path in plan.outputs and plan.outputs[path].left_out}
    yield from _ignored(fitted, ", and the agent cuts the longer file there without notice")
    yield from _ignored(plan.ignored - fitted, "")


def _ignored(outputs: set[str], effect: str) -> Iterable[Finding]:
    if not outputs:
        return
    first, *others = sorted(outputs)
    also = f" and {wording.count(len(others), 'other')}" if others else ""
    message = f"git ignores this output{also}, so a new clone or worktree starts without"
    hint = fixes.find_ignore_line(first)
    yield Finding("ignored-output", first, f"{message} {'them' if others else 'it'}{effect}", hint)


def _diverged(layout: Layout) -> Iterable[Finding]:
    for carried in layout.carried.values():
        for name, holders in carried.diverged.items():
            message = f"another tool's block `{name}` differs in {wording.listing(holders)}"
            yield Finding("diverged", holders[0], message, "Make the copies the same.")


def _turn(change: Change, plan: Plan) -> tuple[int, int]:
    """Orders the writes so that a run cut short hides as little as it can.

    A pointer's target comes before the pointer, and a shared file before its twin. An override
    comes before the larger file that it stands in for, and goes last.
    """
    output, depth = plan.outputs.get(change.path), change.path.count("/")
    if change.after is None or not output:
        file = plan.layout.existing.files.get(change.path)
        late = 2 if file and file.slot.replaces else 1 if file and file.slot.path == SHARED else 0
        return 5 + late, -depth
    if output.replaces:
        return 1, depth
    if output.twin_of:
        return 3, depth
    if paths.name(change.path) == SHARED:
        return 2, -depth
    imports_shared = plan.layout.project.kind(change.path) is Kind.FILE or not output.front
    return (4 if imports_shared and not change.path.startswith(".agents/") else 0), 0
