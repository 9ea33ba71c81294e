"""Leaves the personal outputs as plain files. They stay ignored, and `.syncd/local/` stays."""

from syncd.artefacts.plan import Plan
from syncd.files.change import Change
from syncd.files.project import Project
from syncd.layers.privacy import BORROWED
from syncd.planning.personal import as_bytes, plain
from syncd.storage.marked import parse
from syncd.text.decoding import decode


def ejected(project: Project, plan: Plan) -> list[Change]:
    changes = {change.path: change for change in plan.changes}
    after = project.after(plan.changes)
    for path in plan.outputs:
        file = text = as_bytes(after.content(path))
        if file and path in BORROWED:
            text = BORROWED[path].personal().unwrap(file)
        if text and not plan.layout.existing.document(path).fault:
            if not (document := parse(decode(text, path))).marked:
                continue
            text = plain(document, path)
            if path in BORROWED:
                text = BORROWED[path].personal().wrap(file, text)
            changes[path] = Change(path, project.content(path), text, private=True)
    return list(changes.values())
