"""From the user's files to what syncd would do about them, by a project's plan and guard."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from syncd.adopting.ejection import is_unfit
from syncd.artefacts.instructions import idle
from syncd.artefacts.instructions.planner import make_plan, oversized_outputs
from syncd.artefacts.instructions.user_layout import UserLayout
from syncd.artefacts.plan import Plan
from syncd.checks import leak
from syncd.files.change import Change
from syncd.files.project import CONFIG, RULES
from syncd.layers.home import Home
from syncd.layers.user_files import UserExisting
from syncd.layers.user_source import read_source
from syncd.model.output import USER_HEADER
from syncd.planning.decision import Decision, joined
from syncd.planning.user_loading import UserGuard, UserSurvey
from syncd.storage.marked import key, without_markers
from syncd.text.references import references


def decide(
    home: Home,
    edits: Sequence[Change] = (),
    discard: Callable[[str], bool] = lambda path: False,
    whole: bool = False,
) -> Decision:
    """As for a project. With `whole`, no output points to the source."""
    edits = _keeping_links(home, edits)
    edited = home.after(edits)
    source = read_source(edited)
    existing = UserExisting(edited, source.config)
    layout = UserLayout(existing, source.rules, whole)
    if source.conflicts:
        refusals = [each._replace(blocks=True) for each in source.conflicts]
        return Decision(home, source, Plan(layout), [], UserSurvey(existing), refusals)
    plan = make_plan(layout, discard)
    plan.changes = _keeping_links(edited, plan.changes)
    survey = UserSurvey(UserExisting(edited.after(plan.changes), source.config))
    changes = joined(edits, plan.changes)
    standing, faults = (
        [*source.findings, *plan.standing, *idle.unread(layout), *oversized_outputs(plan)],
        list(survey.findings()),
    )
    standing += leak.refusals(home, existing, source.rules, plan.changes)
    if not any(finding.blocks for finding in standing):
        losses = list(UserGuard(home, survey, plan).findings())
        guarded = {(finding.code, finding.path) for finding in losses}
        standing += [*losses, *(f for f in faults if (f.code, f.path) not in guarded)]
    return Decision(home, source, plan, changes, survey, standing, faults)


def _keeping_links(home: Home, changes: Sequence[Change]) -> list[Change]:
    """A file that a link leads to is emptied, where another would be removed."""
    return [
        each._replace(after=b"") if each.after is None and home.is_linked(each.path) else each
        for each in changes
    ]


def ejection(home: Home) -> Decision:
    """Leaves plain files, and of the source only the rules that they lack or name."""
    decision = decide(home, whole=True)
    after = UserExisting(decision.after, decision.source.config)
    held = [f for f in decision.standing if f.code == "missing" or after.document(f.path).fault]
    held += [f for f in decision.standing if f.code == "edited" and is_unfit(decision, f.path)]
    if decision.refusals or held:
        refusals = [*decision.refusals, *(each._replace(blocks=True) for each in held)]
        return replace(decision, standing=refusals)
    changes = {change.path: change for change in decision.changes}
    for path in after.files:
        if (document := after.document(path)).marked:
            header = ("part", USER_HEADER)
            blocks = tuple(b for b in document.blocks if not (key(b) == header and b.intact))
            text = without_markers(document._replace(blocks=blocks), at_root=False)
            changes[path] = Change(path, home.content(path), text)
    gone = [*_spent(home, decision.plan), CONFIG]
    removals = [Change(path, home.content(path), None, handwritten=True) for path in gone]
    standing = [each for each in decision.standing if each.code != "edited"]
    return replace(decision, changes=[*changes.values(), *removals], standing=standing)


def _spent(home: Home, plan: Plan) -> list[str]:
    """A rule that is a link to a file elsewhere does not own that file."""
    rules = plan.layout.rules
    written = {b.rule.path for output in plan.outputs.values() for b in output.blocks if b.rule}
    unwritten = {rule.path for rule in rules} - written
    named = {home.real(each.target(rule.base)) for rule in rules for each in references(rule.body)}
    return [
        path
        for path in home.walk(RULES)
        if path.lower().endswith(".md")
        and not (path in unwritten or home.absolute(path)[1:] in named or home.is_linked(path))
    ]
