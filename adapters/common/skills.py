"""Finds skills. Until it uses a skill, an agent is told only its name and description."""

from typing import NamedTuple

from syncd.files import paths
from syncd.files.tree import Tree, per_tree
from syncd.model.loading import Piece, Role, Scope

from .front_matter import Fields, as_text, fields
from .text import read_text

SKILL_FILE = "SKILL.md"


class Skill(NamedTuple):
    path: str
    name: str  # From the front matter, like the description; "" if it has none.
    description: str
    keys: Fields
    body: str
    scope: Scope

    @property
    def folder_name(self) -> str:
        return paths.name(paths.parent(self.path))

    @property
    def is_for_the_model(self) -> bool:
        """Whether the model may call it, and not only a person. Not every agent reads this key."""
        return self.keys.get("disable-model-invocation") != "true"

    @property
    def listing(self) -> Piece:
        text = f"{self.name or self.folder_name}: {self.description}"
        return Piece(self.path, text, self.scope, Role.LISTING)


@per_tree
def read_skill(tree: Tree, path: str, scope: Scope = Scope.PROJECT) -> Skill:
    keys, body = fields(read_text(tree, path) or "")
    name, description = as_text(keys.get("name")), as_text(keys.get("description"))
    return Skill(path, name, description, keys, body, scope)


@per_tree
def find_skills(
    tree: Tree, folder: str, scope: Scope = Scope.PROJECT, *, nested: bool = False
) -> tuple[Skill, ...]:
    """Return each `folder/NAME/SKILL.md`, in name order. With `nested`, those at any depth."""
    if nested:
        files = [path for path in tree.walk(folder) if paths.name(path) == SKILL_FILE]
    else:
        files = [f"{folder}/{name}/{SKILL_FILE}" for name in tree.children(folder)]
    return tuple(read_skill(tree, path, scope) for path in files if tree.is_file(path))
