"""As much of a project's source as can be read. What agents load does not depend on the rest."""

from dataclasses import dataclass, field

from syncd.adapters import ADAPTERS
from syncd.errors import SyncdError
from syncd.files.project import Project
from syncd.layers.personal_source import read_local
from syncd.model.adapter import Adapter
from syncd.model.rule import Rule
from syncd.source.config import Config
from syncd.source.team import read_config, read_source
from syncd.views.terminal import place


@dataclass(frozen=True)
class Setting:
    config: Config | None = None
    rules: list[Rule] = field(default_factory=list)
    fault: str = ""  # Why there are no rules, where there is a source.

    def adapter(self, name: str) -> Adapter:
        return self.config.adapter(name) if self.config else ADAPTERS[name]

    @property
    def adapters(self) -> list[Adapter]:
        return self.config.adapters if self.config else list(ADAPTERS.values())


def read_setting(project: Project) -> Setting:
    if not project.has_source:
        return Setting()
    config = None
    try:
        config = read_config(project)
        source = read_source(project)
    except SyncdError as error:
        return Setting(config, fault=_fault(error.path, error.line, error.message))
    for conflict in source.conflicts:
        return Setting(config, fault=_fault(conflict.path, conflict.line, conflict.message))
    personal = [] if project.team_only else read_local(project).rules
    return Setting(config, source.rules + personal)


def _fault(path: str, line: int | None, message: str) -> str:
    where = f"{place(path, line)}: " if path else ""
    return f"The source cannot be read, so only files are shown. {where}{message}"
