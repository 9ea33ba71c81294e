"""The imports through which Gemini gets the shared file and its own rules."""

from collections.abc import Iterator

from syncd.files import paths
from syncd.model.findings import Finding
from syncd.model.homes import Relation
from syncd.model.layout import Agent, Layout
from syncd.model.loading import NO_HOME, Session
from syncd.model.output import SHARED, Block, Output


def outputs(layout: Layout, gemini: Agent, shim: str, own_file: str) -> Iterator[Output | Finding]:
    own, pages = layout.own_blocks(gemini, own_file)
    yield from pages
    named = _named_in_settings(layout) - {shim}
    for folder in sorted({*layout.folders, *own}):
        path, own_path = paths.join(folder, shim), paths.join(folder, own_file)
        relation, blocks = layout.homes.relations.get(path), own.get(folder, ())
        if relation in (Relation.HOME, Relation.TWIN):
            yield from _undeliverable(path, blocks)
            continue
        by_name = layout.homes.in_folder(folder, named).values()
        has_shared = SHARED in named or any(each.gives_home for each in by_name)
        imports = []
        if relation is Relation.DRIFTED and not has_shared:
            blocks = layout.shared_blocks(folder, own_path, with_home=False) + blocks
        elif folder in layout.shared and relation is not Relation.IMPORTS and not has_shared:
            imports.append(SHARED)
        if blocks:
            imports.append(own_file)
            header = () if folder in layout.shared else (layout.header(folder),)
            yield Output(own_path, header + blocks)
        if imports:
            text = "\n\n".join(f"@{name}" for name in imports)
            is_own = bool(relation and relation.is_own)
            yield Output(path, (Block("part", "imports", text),), kept=is_own)


def _named_in_settings(layout: Layout) -> set[str]:
    """Return the files that the team has Gemini read by name. An import would double those."""
    project = layout.project
    always_imports = layout.is_format_1 and not layout.homes.folders
    if always_imports or not project.is_shared(".gemini/settings.json"):
        return set()
    from .settings import read_settings

    return set(read_settings(project.tree, Session(project.root, NO_HOME)).names)


def _undeliverable(path: str, blocks: tuple[Block, ...]) -> Iterator[Finding]:
    for rule in (block.rule for block in blocks if block.rule):
        message = f"Gemini CLI does not get this rule: {path} holds the text for every agent"
        hint = f"Keep that text in {SHARED} alone, so that syncd can import both in {path}."
        yield Finding("undeliverable", rule.path, message, hint)
