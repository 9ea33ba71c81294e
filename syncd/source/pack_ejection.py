"""What `eject` removes of the packs."""

from collections.abc import Iterator, Sequence

from syncd.files import paths
from syncd.files.project import Project
from syncd.model.rule import Rule
from syncd.source import pack_files
from syncd.source.config import Config
from syncd.text import references


def ejected_files(project: Project, config: Config, rules: Sequence[Rule]) -> Iterator[str]:
    """Yield the packs' rules, whose text is in the outputs. Licences and named files stay."""
    named = {rule.include for rule in rules}
    for rule in rules:
        named.update(each.target(rule.base) for each in references.references(rule.body))
    for name in config.packs:
        files = filter(pack_files.may_be_rule, pack_files.installed(project, name))
        found = (paths.join(pack_files.folder_of(name), path) for path in files)
        yield from (path for path in found if path not in named)
