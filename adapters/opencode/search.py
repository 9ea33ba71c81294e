"""Finds the files that a glob of OpenCode's names, entering only the folders that it can match."""

import re
from collections.abc import Callable
from functools import lru_cache

from syncd.files import paths
from syncd.files.tree import Kind, Tree, per_tree
from syncd.text.globs import expand_braces

_MAGIC = re.compile(r"[*?\[\\]|[+@!]\(")


@per_tree
def search(tree: Tree, folder: str, pattern: str, dots: bool = True) -> tuple[str, ...]:
    """The matches below `folder`, in name order. The program's own order is the file system's."""
    found = (
        path for names in _choices(pattern) for path in _search(tree, folder, names, dots, True)
    )
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1024)
def _choices(pattern: str) -> tuple[tuple[str, ...], ...]:
    try:
        choices = expand_braces(pattern)
    except ValueError:
        return ()
    return tuple(
        tuple(paths.resolve("", choice).split("/")) for choice in choices if choice[-1:] != "/"
    )


@per_tree
def _search(
    tree: Tree, path: str, names: tuple[str, ...], dots: bool, leading: bool = False
) -> tuple[str, ...]:
    """`**` may end on a linked folder but not pass through one. A leading `**` does neither."""
    if not names:
        return (path,) if tree.is_file(path) else ()
    name, rest = names[0], names[1:]
    if not tree.is_folder(path):
        return ()
    if not _MAGIC.search(name):
        return _search(tree, paths.resolve(path, name), rest, dots)
    children = tree.children(path)
    if name != "**":
        chosen = filter(_name_matcher(name, dots), children)
        return tuple(
            f for each in chosen for f in _search(tree, paths.join(path, each), rest, dots)
        )
    rest = rest or ("*",)
    found = list(_search(tree, path, rest, dots))
    real = tree.real(path)
    for each in children:
        kind = tree.kind(paths.join(real, each)) if dots or each[0] != "." else None
        if kind is Kind.FOLDER:
            found += _search(tree, paths.join(path, each), names, dots, leading)
        elif kind is Kind.LINK and not leading:
            found += _search(tree, paths.join(path, each), rest, dots)
    return tuple(found)


@lru_cache(maxsize=1024)
def _name_matcher(pattern: str, dots: bool) -> Callable[[str], bool]:
    from wcmatch import fnmatch

    flags = fnmatch.EXTMATCH | fnmatch.FORCEUNIX | (fnmatch.DOTMATCH if dots else 0)
    return fnmatch.compile(pattern, flags=flags).match
