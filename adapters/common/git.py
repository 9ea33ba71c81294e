"""Where a repository starts, as agents find it: by looking for `.git`, without running git."""

from syncd.files import paths
from syncd.files.tree import Tree, per_tree

from .text import read_text


def git_root(tree: Tree, folder: str) -> str | None:
    """Return the nearest folder at or above `folder` that holds a `.git` file or folder."""
    return marked_root(tree, folder, (".git",))


@per_tree
def marked_root(tree: Tree, folder: str, markers: tuple[str, ...]) -> str | None:
    """Return the nearest folder at or above `folder` that holds one of the markers."""
    while not _is_marked(tree, folder, markers):
        if paths.parent(folder) == folder:
            return None
        folder = paths.parent(folder)
    return folder


@per_tree
def _is_marked(tree: Tree, folder: str, markers: tuple[str, ...]) -> bool:
    return any(tree.exists(paths.join(folder, marker)) for marker in markers)


@per_tree
def main_checkout(tree: Tree, root: str) -> str:
    """Return the checkout that the worktree at `root` was added from; `root` if it is none."""
    label, _, target = (read_text(tree, paths.join(root, ".git")) or "").partition(":")
    if label != "gitdir":
        return root
    own = paths.resolve(root, target.strip())
    common = read_text(tree, paths.join(own, "commondir"))
    if common is None:  # A submodule.
        return root
    shared = tree.real(paths.resolve(own, common.strip()))
    return paths.parent(shared) if paths.name(shared) == ".git" else root


def folders_between(top: str, folder: str) -> list[str]:
    """Return every folder from `top` down to `folder`, both included."""
    if not paths.is_within(folder, top):
        return []
    folders = [folder]
    while len(above := paths.parent(folders[-1])) >= len(top) and above != folders[-1]:
        folders.append(above)
    return folders[::-1]
