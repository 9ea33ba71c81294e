"""The skills that Codex lists."""

import codecs
import re
from collections.abc import Iterator

from syncd.files import paths
from syncd.files.tree import Kind, Tree, per_tree
from syncd.model.loading import Piece, Scope, Session

from ..common.settings import lookup, strings
from ..common.skills import SKILL_FILE, Skill, read_skill
from ..common.text import read_text
from .settings import SYSTEM_FOLDER, Settings

MAX_DEPTH = 6
MAX_NAME = 64

_EXPLICIT_ONLY = re.compile(r"^[^#\n]*\ballow_implicit_invocation: *false\b", re.MULTILINE)
_Places = tuple[tuple[str, Scope], ...]


def listings(tree: Tree, session: Session, settings: Settings) -> list[Piece]:
    """Return the listings: the project's first, and each scope in the order of the names."""
    user = [f"{settings.home}/skills", paths.join(session.home, ".agents/skills")]
    project = [
        paths.join(folder, name)
        for folder in settings.chain
        for name in (".codex/skills", ".agents/skills")
    ]
    places = {
        Scope.PROJECT: [place for place in project if place not in user],
        Scope.MANAGED: [f"{SYSTEM_FOLDER}/skills"],
        Scope.USER: user,
    }
    found = tuple(
        (folder, scope)
        for scope, folders in places.items()
        for folder in folders
        if tree.is_folder(folder)
    )
    with_descriptions = settings.get("features", "omit_skill_descriptions").value is False
    entries = settings.get("skills", "config").value
    if not isinstance(entries, list):
        entries = []
    disabled_names = frozenset(
        tree.real(name) if name.startswith("/") else name
        for entry in entries
        if lookup(entry, "enabled") is False
        for name in strings([lookup(entry, "path"), lookup(entry, "name")])
    )
    return _listings(tree, found, with_descriptions, disabled_names)


@per_tree
def _listings(
    tree: Tree, places: _Places, with_descriptions: bool, disabled_names: frozenset[str]
) -> list[Piece]:
    scopes = [scope for _, scope in places]
    pieces: dict[str, tuple[int, str, Piece]] = {}
    for folder, scope in places:
        for path in _skill_files(tree, folder, set()):
            skill, real = read_skill(tree, path, scope), tree.real(path)
            name = skill.name or skill.folder_name
            is_enabled = disabled_names.isdisjoint((real, name))
            if is_enabled and len(name) <= MAX_NAME and _is_offered(tree, skill):
                words = f"{skill.description} " if with_descriptions else ""
                text = f"{name}: {words}(file: {paths.relative(path, folder)})"
                piece = skill.listing._replace(text=text)
                pieces.setdefault(real, (scopes.index(scope), name, piece))
    return [piece for *_, piece in sorted(pieces.values(), key=lambda each: each[:2])]


def _is_offered(tree: Tree, skill: Skill) -> bool:
    policy = read_text(tree, paths.join(paths.parent(skill.path), "agents/openai.yaml")) or ""
    has_bom = (tree.read(skill.path) or b"").startswith(codecs.BOM_UTF8)
    return bool(skill.description) and not has_bom and not _EXPLICIT_ONLY.search(policy)


def _skill_files(tree: Tree, folder: str, seen: set[str], depth: int = 0) -> Iterator[str]:
    real = tree.real(folder)
    if real in seen or depth > MAX_DEPTH:
        return
    seen.add(real)
    if tree.kind(paths.join(real, SKILL_FILE)) is Kind.FILE:
        yield paths.join(folder, SKILL_FILE)
    for name in tree.children(folder):
        if not name.startswith(".") and tree.is_folder(path := paths.join(folder, name)):
            yield from _skill_files(tree, path, seen, depth + 1)
