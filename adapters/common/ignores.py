"""Ignore files in git's syntax, as agents apply them: without git, and in any letter case."""

import re
from typing import TYPE_CHECKING

from syncd.files import paths
from syncd.files.tree import Tree, per_tree

from .git import folders_between
from .text import read_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def ignored_by(
    tree: Tree,
    top: str,
    path: str,
    names: tuple[str, ...],
    before: tuple[str, ...] = (),
    after: tuple[str, ...] = (),
) -> str | None:
    """The file that ignores `path`, or a folder on the way to it.

    Files called `names` count in every folder from `top` down. Those `before` and `after` are paths
    from `top` and speak for it. Of two that disagree, the later wins.
    """
    folders = folders_between(top, paths.parent(path))
    first, last = _specs(tree, top, before), _specs(tree, top, after)
    for folder, entry in zip(folders, [*(f"{each}/" for each in folders[1:]), path], strict=False):
        first += _specs(tree, folder, names)
        for base, file, spec in reversed(first + last):
            verdict = spec.check_file(paths.relative(entry, base).lower()).include
            if verdict:
                return file
            if verdict is not None:
                break
    return None


@per_tree
def _specs(
    tree: Tree, folder: str, names: tuple[str, ...]
) -> tuple[tuple[str, str, "GitIgnoreSpec"], ...]:
    files = (paths.join(folder, name) for name in names)
    return tuple(
        (folder, file, _compiled(text)) for file in files if (text := read_text(tree, file))
    )


def _compiled(text: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False
        return True

    return GitIgnoreSpec.from_lines(
        filter(is_valid, text.removeprefix("\ufeff").lower().splitlines())
    )
