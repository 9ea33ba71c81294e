"""The team's whole source: the config, its own rules, and those of its packs."""

from syncd import fixes
from syncd.errors import InputError, UsageError
from syncd.files.project import CONFIG, PACKS, RULES, SOURCE, Project, no_source
from syncd.files.tree import Kind
from syncd.fixes import Fix
from syncd.source.config import Config, parse_config
from syncd.source.reader import Source, published_text, read_rules, source_files


def read_config(project: Project) -> Config:
    if not project.has_source and project.kind(CONFIG):
        parse_config(published_text(project, CONFIG))
        hint = Fix("To give each agent what it lacks, run {}.", fixes.INIT)
        raise UsageError("the config only tunes the audit, so there is nothing to render", hint)
    if not project.has_source:
        raise no_source(project.root)
    project.require_readable(CONFIG)
    if project.real(RULES) != RULES:
        link = SOURCE if project.kind(SOURCE) is Kind.LINK else RULES
        raise InputError("the source folder is a symlink", "Make it a real folder.", link)
    if project.kind(CONFIG) is None:
        raise InputError("the config is missing", "Create it with the line: version = 2", CONFIG)
    return parse_config(published_text(project, CONFIG))


def read_source(project: Project) -> Source:
    config = read_config(project)
    source = Source(config, *read_rules(project, RULES, sorted(source_files(project, RULES))))
    if not config.packs and not project.kind(PACKS):
        return source
    from syncd.source.pack_rules import with_packs

    return with_packs(project, source)
