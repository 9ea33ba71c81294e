"""Files whose names are nearly one that an agent reads."""

from syncd.files import paths
from syncd.files.tree import Tree, per_tree
from syncd.model.loading import Reason, Scope, Skip


@per_tree
def near_misses(
    tree: Tree, folder: str, names: tuple[str, ...], scope: Scope = Scope.PROJECT
) -> tuple[Skip, ...]:
    """Return skips for files that differ from one of `names` in case, or as AGENT.md does."""
    meant = {_loosely(name): name for name in reversed(names)}
    return tuple(
        Skip(path, Reason.NAME, f"the name must be {meant[_loosely(name)]}", scope=scope)
        for name in tree.children(folder)
        if _loosely(name) in meant
        and name not in names
        and tree.is_file(path := paths.join(folder, name))
    )


def _loosely(name: str) -> str:
    return name.lower().replace("agents.", "agent.")
