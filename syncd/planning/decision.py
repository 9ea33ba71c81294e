"""The one way from a project to what syncd would do about it. Every command takes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from syncd.artefacts import letter_case
from syncd.artefacts.instructions import idle
from syncd.artefacts.instructions.layout import Layout
from syncd.artefacts.instructions.planner import ignored_outputs, make_plan, oversized_outputs
from syncd.artefacts.plan import Plan
from syncd.checks import leak, private_sending
from syncd.checks.silencing import unsilenced
from syncd.delivery import causes
from syncd.delivery.survey import Survey
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import Project
from syncd.layers.existing import Existing
from syncd.layers.inventory import instruction_files
from syncd.layers.privacy import is_in_use
from syncd.layers.skill_places import are_in_use
from syncd.model.findings import Finding, graded, without_private_diffs
from syncd.planning.guard import Guard
from syncd.source.reader import Source, read_source


@dataclass(frozen=True)
class Decision:
    before: Project
    source: Source
    plan: Plan
    changes: list[Change]  # In the order that they must be written.
    survey: Survey  # Of the project as it would be.
    standing: list[Finding]  # What is still wrong after the write, and what refuses it.
    faults: Sequence[Finding] = ()  # Those of them that are about how agents load the result.

    @property
    def after(self) -> Project:
        return self.survey.project

    @cached_property
    def refusals(self) -> list[Finding]:
        """While there are any, nothing may be written."""
        return graded((each for each in self.standing if each.blocks), {})

    def graded(self, *groups: Sequence[Finding]) -> list[Finding]:
        found = unsilenced(self.after, (each for group in groups for each in group))
        found = without_private_diffs(found, self.before.is_private)
        return graded(found, self.source.config.findings)


def decide(
    project: Project,
    edits: Sequence[Change] = (),
    discard: Callable[[str], bool] = lambda path: False,
) -> Decision:
    """`edits` are made first, as `init` and `adopt` make them to the source.

    `discard` tells, by path, where what a person wrote in an output gives way to the source.
    """
    edited = project.after(edits)
    source = read_source(edited)
    layout = Layout(Existing(edited, source.config), source.rules)
    if source.conflicts:
        refusals = [each._replace(blocks=True) for each in source.conflicts]
        return Decision(project, source, Plan(layout), [], Survey(project, [], []), refusals)
    decision = weigh(project, edits, source, whole_plan(layout, discard))
    if decision.plan.reformatted and any(each.code == "truncated" for each in decision.standing):
        # A formatter's padding can take a fitted chain over the budget.
        return weigh(project, edits, source, whole_plan(layout, discard, keep_format=False))
    return decision


def team_plan(layout: Layout, discard: Callable[[str], bool], keep_format: bool = True) -> Plan:
    """The outputs of the team's rules, then its skills."""
    plan = make_plan(layout, discard, keep_format)
    if are_in_use(layout.project):
        from syncd.artefacts.skills.planning import add_skills

        add_skills(plan, discard)
    leaving = {change.path for change in plan.changes if change.after is None}
    plan.standing += letter_case.findings(layout.project, plan.outputs, leaving)
    plan.standing += [*ignored_outputs(plan), *idle.findings(layout), *oversized_outputs(plan)]
    return plan


def whole_plan(layout: Layout, discard: Callable[[str], bool], keep_format: bool = True) -> Plan:
    """The team's outputs, then the personal ones."""
    plan = team_plan(layout, discard, keep_format)
    if not is_in_use(layout.existing):
        return plan
    from syncd.planning.personal import extended

    return extended(plan, discard)


def weigh(project: Project, edits: Sequence[Change], source: Source, plan: Plan) -> Decision:
    layout = plan.layout
    after = layout.project.after(plan.changes, plan.ignored)
    changes = joined(edits, plan.changes)
    files = instruction_files(after) if plan.changes else layout.existing.all_files
    plain = plan.plain - {change.path for change in changes if change.handwritten}
    survey = Survey(after, files, source.config.adapters, plain, _path_rules(plan, plain))
    standing, faults = [*source.findings, *plan.standing], []
    standing += leak.refusals(project, layout.existing, source.rules, plan.changes)
    if not any(finding.blocks for finding in standing):
        losses = list(Guard(project, survey, plan).findings()) if changes else []
        if plan.skills:
            from syncd.artefacts.skills.delivery import findings

            losses += findings(project, after, plan)
        if source.config.findings.get(private_sending.CODE) != "off":
            losses += private_sending.findings(project, survey, plan.outputs)
        guarded = {(finding.code, finding.path) for finding in losses}
        faults = causes.findings(survey, layout.existing, plan.outputs)
        standing += [*losses, *(each for each in faults if (each.code, each.path) not in guarded)]
    return Decision(project, source, plan, changes, survey, standing, faults)


def _path_rules(plan: Plan, plain: set[str]) -> list[str]:
    """The plain files of path rules, all but one in each folder. The index names each of them.

    A setting that switches a whole folder off still shows on the one. An import is judged too.
    """
    folders: dict[str, list[str]] = {}
    for path, output in plan.outputs.items():
        block = output.blocks[0] if output.front and len(output.blocks) == 1 else None
        if block and block.rule and block.rule.paths and path in plain and "@" not in block.text:
            folders.setdefault(paths.parent(path), []).append(path)
    return [path for group in folders.values() for path in group[1:]]


def joined(edits: Sequence[Change], planned: Sequence[Change]) -> list[Change]:
    """One change for each path. Text is in its new place before it leaves the old one."""
    first = {change.path: change for change in edits}
    later = {change.path for change in planned}
    alone = [change for change in edits if change.path not in later]
    early = [change for change in alone if change.before is None or not change.handwritten]
    both = [
        change._replace(before=edit.before, handwritten=edit.handwritten or change.handwritten)
        if (edit := first.get(change.path))
        else change
        for change in planned
    ]
    late = [change for change in alone if change.before is not None and change.handwritten]
    return [each for each in (*early, *both, *late) if each.alters or each.private]
