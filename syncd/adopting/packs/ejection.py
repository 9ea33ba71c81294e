"""What `eject` removes of the packs."""

from collections.abc import Iterator

from syncd.files import paths
from syncd.files.project import Project
from syncd.source import pack_files
from syncd.source.reader import Source
from syncd.text import references


def spent_files(project: Project, source: Source) -> Iterator[str]:
    """The rules, whose text is in the outputs. A licence stays, as does a file that they name."""
    named = {rule.include for rule in source.rules}
    for rule in source.rules:
        named.update(each.target(rule.base) for each in references.references(rule.body))
    for name in source.config.packs:
        files = filter(pack_files.may_be_rule, pack_files.installed(project, name))
        found = (paths.join(pack_files.folder_of(name), path) for path in files)
        yield from (path for path in found if path not in named)
