"""Has the rules of a renamed folder follow it."""

from syncd import wording
from syncd.adopting.adoption import Adoption
from syncd.adopting.rule_files import RuleFiles
from syncd.artefacts.instructions import empty_folders
from syncd.artefacts.plan import Plan
from syncd.files import paths


def follow(plan: Plan, result: Adoption) -> None:
    """Give each rule's `folder` the name under which its shared file is found now."""
    layout, files = plan.layout, RuleFiles(plan.layout.project)
    left = [rule for rule in layout.rules if not rule.personal]
    for old, new in sorted(empty_folders.moved_folders(layout), reverse=True):
        inside = [rule for rule in left if paths.is_within(rule.folder, old)]
        left = [rule for rule in left if not paths.is_within(rule.folder, old)]
        for rule in inside:
            files.set_keys(rule, {"folder": new + rule.folder.removeprefix(old)})
        if inside:
            result.done.append(
                f"{old} moved to {new}: updated {wording.count(len(inside), 'rule')}"
            )
    result.edits += files.changes()
