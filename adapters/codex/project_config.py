"""What a committed `.codex/config.toml` means for the outputs. Only those who trust it get it."""

from collections.abc import Iterator

from syncd.files import paths
from syncd.model.findings import Finding
from syncd.model.layout import Layout
from syncd.model.output import SHARED

from ..common.settings import strings
from .names import BUDGET_KEY, CONFIG, FALLBACK_KEY
from .settings import read_toml


def _setting(layout: Layout, key: str) -> object:
    project = layout.project
    if not project.is_shared(CONFIG):
        return None
    return read_toml(project.tree, project.absolute(CONFIG)).get(key)


def lowered_budget(layout: Layout, budget: int) -> int:
    """Return the project's limit if lower: it binds some of the team. A higher one is not sure."""
    limit = _setting(layout, BUDGET_KEY)
    return limit if isinstance(limit, int) and 0 < limit < budget else budget


def hidden_fallbacks(layout: Layout) -> Iterator[Finding]:
    for name in strings(_setting(layout, FALLBACK_KEY)):
        included = {rule.include for rule in layout.rules}
        for path in (paths.join(folder, name) for folder in layout.folders):
            if path not in layout.project.files or path in included or layout.is_instructions(path):
                continue
            message = f"{CONFIG} names this file, but Codex reads the {SHARED} beside it instead"
            hint = f'Make a rule with include: "{path}".'
            yield Finding("hidden", path, message, hint, ceiling="warning")
