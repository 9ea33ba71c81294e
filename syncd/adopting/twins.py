"""Takes an edit in a copy of a home to that home."""

from syncd.adopting import merging
from syncd.adopting.adoption import KEEP, Adoption
from syncd.artefacts.plan import Plan
from syncd.layers import twin_history
from syncd.model.findings import Finding
from syncd.model.homes import Relation
from syncd.model.rule import Rule
from syncd.storage import splicing
from syncd.text import diffs


def merged_homes(plan: Plan, result: Adoption) -> dict[Rule, str]:
    """Return the new text of each home that has an edited twin. Conflicts go to `result`."""
    existing, homes, bodies = plan.layout.existing, plan.layout.homes, dict[Rule, str]()
    edited = {each.path for each in plan.unresolved if each.code == "edited"}
    for path in sorted(edited.intersection(result.only or edited)):
        if homes.relations.get(path) is not Relation.TWIN or path not in existing.project.files:
            continue
        home = homes.folders[existing.files[path].folder]
        document = plan.layout.document(path)
        text, now = splicing.outside(document.text), bodies.get(home, home.body)
        if document.fault or twin_history.is_behind(existing, path, home.path):
            continue
        # Generated copies had no text of their own, so what stands there now was added.
        base = twin_history.base(existing, path, home.path)
        if base is None and document.marked and home.body not in text:
            base, text = home.body, f"{home.body}\n\n{text}"
        body = merging.settle(existing.project.git, base, now, text, result.keep)
        if body is None:
            cause = f"this copy and {home.path} were both changed"
            cause += ", in the same lines" if base else ", and no history has their common text"
            diff = f"(- {home.path}, + {path})\n{diffs.short(now, text, most=40)}"
            result.conflicts.append(Finding("edited", path, cause, KEEP, diff=diff))
            continue
        result.settled.add(path)
        if body != now:
            bodies[home] = body
            result.done.append(f"Updated {home.path} from {path}")
    return bodies
