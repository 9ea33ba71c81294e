"""The changes that leave plain instruction files, and no source."""

import re
from collections.abc import Mapping
from dataclasses import replace

from syncd.adopting.importing.ignores import OWN_FILE, OWN_LINES
from syncd.adopting.packs.ejection import spent_files
from syncd.adopting.personal_ejection import ejected
from syncd.artefacts.instructions.layout import Layout
from syncd.artefacts.plan import Plan
from syncd.artefacts.skills.ejection import released
from syncd.files.change import Change
from syncd.files.project import CONFIG, PACKS, RULES, Project
from syncd.layers.existing import Existing
from syncd.layers.inventory import classify
from syncd.model.findings import Finding
from syncd.model.output import Output
from syncd.model.rule import Rule
from syncd.planning.decision import Decision, decide, team_plan, weigh
from syncd.storage.marked import key, without_markers
from syncd.text import markers

HOME = ".agents/instructions"  # For the rules that pointers name.
_RULE_FILE = re.compile(re.escape(RULES) + r"/[^`()\n]{1,4096}?\.md")


def ejection(project: Project) -> Decision:
    now = decide(project)
    mine = now.plan.personal
    teams = (each for each in now.plan.standing if not mine or each not in mine.standing)
    faults = (f for f in teams if f.code in ("missing", "edited", "conflict-markers"))
    broken = [each for each in faults if each.code != "edited" or is_unfit(now, each.path)]
    if now.refusals or broken:
        return replace(now, standing=[*now.refusals, *(f._replace(blocks=True) for f in broken)])
    source, existing = now.source, now.plan.layout.existing
    linked = {path for rule in source.rules for path in _RULE_FILE.findall(rule.body)}
    homeless = [rule for rule in source.rules if _needs_home(rule) or rule.path in linked]
    homes = {rule.path: f"{HOME}/{rule.name}.md" for rule in homeless}
    layout = Layout(existing, source.rules, homes)
    plan = team_plan(layout, discard=lambda path: False)
    pages = [
        Change(path, None, f"{layout.block(rule, path).text}\n".encode())
        for rule in homeless
        if (path := homes[rule.path])
    ]
    message, hint = "a rule must move here, but the file exists", "Move it out of the way."
    standing = [
        *(
            Finding("missing", page.path, message, hint, blocks=True)
            for page in pages
            if project.kind(page.path)
        ),
        *(each for each in plan.standing if each.blocks),
        *(_frozen(output) for output in plan.outputs.values() if output.replaces),
    ]
    gone = [rule.path for rule in source.rules if not rule.in_pack]
    gone += [*spent_files(project, source), *_other_source_files(project, source.rules)]
    gone += [OWN_FILE] * (project.content(OWN_FILE) == OWN_LINES)
    removals = [Change(path, project.content(path), None, handwritten=True) for path in gone]
    plain = [_rehomed(change, homes) for change in (*pages, *_stripped(plan))]
    changes = [*plain, *(ejected(project, mine) if mine else ()), *removals]
    changes = released(plan, changes)
    decision = weigh(project, [], source, replace(plan, changes=changes, standing=standing))
    moot = [*decision.faults, *(each for each in source.findings if each.path.startswith(PACKS))]
    return replace(decision, standing=[each for each in decision.standing if each not in moot])


def _rehomed(change: Change, homes: Mapping[str, str]) -> Change:
    """Links between rules, and an index that someone has edited, still name the source."""
    if not isinstance(change.after, bytes) or (
        not classify(change.path) and HOME not in change.path
    ):
        return change
    text = change.after.decode(errors="surrogateescape")
    text = _RULE_FILE.sub(lambda found: homes.get(found[0], found[0]), text)
    return change._replace(after=text.encode(errors="surrogateescape"))


def is_unfit(decision: Decision, path: str) -> bool:
    """Its markers are broken, or an edit stands where the source has changed too."""
    found, output = decision.plan.layout.existing.document(path), decision.plan.outputs.get(path)
    wanted = {key(block): block.text for block in (output.blocks if output else ()) if block.rule}
    edited = (block for block in found.blocks if not block.intact and key(block) in wanted)
    is_current = all(markers.is_sum_of(block.checksum, wanted[key(block)]) for block in edited)
    return found.fault is not None or not is_current


def _needs_home(rule: Rule) -> bool:
    """Whether a pointer may name it, or no output that every clone has may hold it."""
    return not rule.include and (not rule.always or bool(rule.agents))


def _other_source_files(project: Project, rules: list[Rule]) -> list[str]:
    """The config, and rule files with no text. What is not a rule is not ours to remove."""
    empty = {path for path in project.walk(RULES) if path.lower().endswith(".md")}
    return [*sorted(empty - {rule.path for rule in rules}), CONFIG]


def _stripped(plan: Plan) -> list[Change]:
    project = plan.layout.project
    after = Existing(project.after(plan.changes), plan.layout.config)
    changes = {change.path: change for change in plan.changes}
    for path in (*changes, *(path for path in after.files if path not in changes)):
        if path not in after.files:
            continue
        if (document := after.document(path)).marked and not after.files[path].slot.personal:
            text = without_markers(document, at_root=not after.files[path].folder)
            changes[path] = Change(path, project.content(path), text)
    return list(changes.values())


def _frozen(output: Output) -> Finding:
    message = f"this replaces {output.replaces} for one agent, and will no longer follow it"
    return Finding("diverged", output.path, message, "Change the two together, or delete this one.")
