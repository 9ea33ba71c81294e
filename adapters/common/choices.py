"""Where an agent takes one file of several, and what it says of the others."""

from collections.abc import Iterable, Iterator

from syncd.files import paths
from syncd.files.tree import Tree
from syncd.model.loading import Reason, Scope, Skip

from .skills import Skill


def passed_over(
    tree: Tree, others: Iterable[str], winner: str, scope: Scope = Scope.PROJECT
) -> Iterator[Skip]:
    """Yield a skip for each file that `winner` displaces. A twin loses nothing: it is a repeat."""
    for path in others:
        if path == winner or not tree.is_file(path):
            continue
        if tree.read(path) == tree.read(winner):
            yield Skip(path, Reason.REPEAT, "same text as {by}", winner, scope)
        else:
            yield Skip(path, Reason.HIDDEN, "hidden by {by}", winner, scope)


def one_per_name(skills: Iterable[Skill]) -> tuple[list[Skill], list[Skip]]:
    """Return the first skill of each name, and a skip for each of the rest."""
    chosen: dict[str, Skill] = {}
    skips: list[Skip] = []
    for skill in skills:
        first = chosen.setdefault(skill.name or skill.folder_name, skill)
        if first is not skill and first.path != skill.path:
            same = (first.description, first.body) == (skill.description, skill.body)
            reason = Reason.REPEAT if same else Reason.HIDDEN
            cause = "{by} has the same name"
            skips.append(Skip(skill.path, reason, cause, first.path, skill.scope))
    return list(chosen.values()), skips


def holding(tree: Tree, folders: Iterable[str], name: str) -> tuple[str, ...]:
    """Return each `folder/name` that is a folder. As a cache key, it is alike for most sessions."""
    return tuple(path for folder in folders if tree.is_folder(path := paths.join(folder, name)))
