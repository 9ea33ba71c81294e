"""Writes down each home that is not an AGENTS.md, once a copy could be mistaken for it."""

from syncd.artefacts.plan import Plan
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import CONFIG
from syncd.model.output import SHARED
from syncd.source.editing import with_values


def record(plan: Plan) -> None:
    """Add the change to the config, if one is needed, before all others."""
    config, project = plan.layout.config, plan.layout.project
    copied = {plan.copied[change.path] for change in plan.changes if change.path in plan.copied}
    homes = (home.path for home in plan.layout.homes.folders.values() if home.path in copied)
    new = [path for path in homes if paths.name(path) != SHARED and path not in config.homes]
    path = project.real(CONFIG)
    if not new or not isinstance(before := project.content(path), bytes):
        return
    planned = next((each.after for each in plan.changes if each.path == path), before)
    assert isinstance(planned, bytes)
    after = with_values(planned, {"homes": sorted([*config.homes, *new])})
    others = (each for each in plan.changes if each.path != path)
    plan.changes = [Change(path, before, after), *others]
