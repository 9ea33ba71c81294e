"""The skills that Codex lists."""

from collections.abc import Iterator
from dataclasses import replace

from syncd.agents.loading import Piece, Scope, Session
from syncd.files import paths
from syncd.files.tree import Kind, Tree, per_tree

from ..common.skills import SKILL_FILE, Skill, read_skill
from .settings import SYSTEM_FOLDER, Settings

MAX_DEPTH = 6


def listings(tree: Tree, session: Session, settings: Settings) -> list[Piece]:
    """The project's skills first, and each scope in the order of the names."""
    project = [
        paths.join(folder, name)
        for folder in settings.chain
        for name in (".codex/skills", ".agents/skills")
    ]
    places = {
        Scope.PROJECT: [place for place in project if place != f"{settings.home}/skills"],
        Scope.USER: [f"{settings.home}/skills", paths.join(session.home, ".agents/skills")],
        Scope.MANAGED: [f"{SYSTEM_FOLDER}/skills"],
    }
    found = tuple(
        (folder, scope)
        for scope, folders in places.items()
        for folder in folders
        if tree.is_folder(folder)
    )
    described = settings.get("features", "omit_skill_descriptions").value is False
    return _listings(tree, found, described)


@per_tree
def _listings(tree: Tree, places: tuple[tuple[str, Scope], ...], described: bool) -> list[Piece]:
    skills: dict[str, Skill] = {}
    for folder, scope in places:
        for path in _skill_files(tree, folder, set()):
            if (skill := read_skill(tree, path, scope)).description:
                skills.setdefault(tree.real(path), skill)
    scopes = [scope for _, scope in places]
    return [
        skill.listing if described else replace(skill.listing, text=_name(skill))
        for skill in sorted(
            skills.values(), key=lambda skill: (scopes.index(skill.scope), _name(skill), skill.path)
        )
    ]


def _name(skill: Skill) -> str:
    return skill.name or skill.folder_name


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
