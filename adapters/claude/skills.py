"""The skills and commands that Claude Code lists."""

from collections.abc import Iterable
from typing import NamedTuple

from syncd.files import paths
from syncd.files.tree import Tree, per_tree
from syncd.model.loading import Piece, Role, Scope, Session

from ..common.front_matter import as_text
from ..common.git import folders_between
from ..common.skills import Skill, find_skills, read_skill
from ..common.text import read_text
from . import patterns
from .front_matter import rule_paths
from .settings import Settings


class _Entry(NamedTuple):
    name: str
    real: str
    label: str
    description: str
    skill: Skill
    patterns: list[str] | None


class Skills:
    def __init__(self, tree: Tree, session: Session, settings: Settings) -> None:
        self._tree, self._session, self._settings = tree, session, settings
        self._seen: set[str] = set()  # Real paths.
        self._unmatched: list[_Entry] = []  # Skills with `paths`.

    def at_launch(self) -> list[Piece]:
        """Return the listings. Of two with one name, the user's wins, and then the nearer one."""
        tree, settings = self._tree, self._settings
        folders_above = folders_between(settings.root or "/", self._session.cwd)[::-1]
        if self._session.home in folders_above:
            folders_above = folders_above[: folders_above.index(self._session.home)]
        if settings.root and not tree.is_folder(f"{settings.root}/.claude/skills"):
            folders_above.append(settings.project)  # A worktree falls back on its main checkout.
        places = [(f"{settings.managed}/.claude", Scope.MANAGED), (settings.config, Scope.USER)]
        places += [(paths.join(folder, ".claude"), Scope.PROJECT) for folder in folders_above]
        by_name: dict[str, _Entry] = {}
        for find in (_skills, _commands):
            for folder, scope in places:
                for entry in find(tree, folder, scope):
                    by_name.setdefault(entry.name, entry)
        return self._list(by_name.values(), None)

    def on_read(self, path: str, folders: list[str]) -> list[Piece]:
        """List the skills of the folders down to `path`, and those whose `paths` match."""
        pieces = []
        for folder in folders:
            pieces += self._list(_skills(self._tree, f"{folder}/.claude", Scope.PROJECT), path)
        relative = paths.relative(path, self._session.cwd)
        matches = [e for e in self._unmatched if patterns.matches(e.patterns or (), relative)]
        self._unmatched = [entry for entry in self._unmatched if entry not in matches]
        return pieces + [_piece(entry, path) for entry in matches]

    def _list(self, entries: Iterable[_Entry], trigger: str | None) -> list[Piece]:
        pieces = []
        for entry in entries:
            if entry.skill.is_for_the_model and entry.real not in self._seen:
                self._seen.add(entry.real)
                if entry.patterns:
                    self._unmatched.append(entry)
                else:
                    # In a small window, the built-in skills leave no room for descriptions.
                    is_bare = trigger is None and self._settings.has_small_window
                    pieces.append(_piece(entry, trigger, is_bare))
        return pieces


def _piece(entry: _Entry, trigger: str | None, is_bare: bool = False) -> Piece:
    text = entry.label if is_bare else f"{entry.label}: {entry.description}"
    return Piece(entry.skill.path, text, entry.skill.scope, Role.LISTING, trigger)


@per_tree
def _skills(tree: Tree, folder: str, scope: Scope) -> list[_Entry]:
    found = find_skills(tree, f"{folder}/skills", scope)
    entries = (_entry(tree, skill.folder_name, skill) for skill in found)
    return sorted(entries, key=lambda entry: entry.name.lower())


@per_tree
def _commands(tree: Tree, folder: str, scope: Scope) -> list[_Entry]:
    top = f"{folder}/commands"
    entries = []
    for path in tree.walk(top):
        if path.endswith(".md"):
            name = paths.relative(path, top).removesuffix(".md").replace("/", ":")
            entries.append(_entry(tree, name, read_skill(tree, path, scope)))
    return entries


def _entry(tree: Tree, name: str, skill: Skill) -> _Entry:
    label = name if skill.name in ("", name) else f"{name} ({skill.name})"
    first_line = skill.body.strip().partition("\n")[0].lstrip("# ")
    words = (skill.description or first_line, as_text(skill.keys.get("when_to_use")))
    description = " - ".join(filter(None, words))
    scoped_to = rule_paths(read_text(tree, skill.path) or "")
    return _Entry(name, tree.real(skill.path), label, description, skill, scoped_to)
