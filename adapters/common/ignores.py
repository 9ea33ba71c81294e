"""Ignore files in git's syntax, as agents apply them: without git, and in any letter case."""

from collections.abc import Callable
from typing import NamedTuple

from syncd.files import paths
from syncd.files.tree import Tree, per_tree
from syncd.text.globs import matcher

from .git import folders_between
from .text import read_text


class _Line(NamedTuple):
    matches: Callable[[str], bool]
    ignores: bool  # False after a `!`.
    only_folders: bool


def ignored_by(
    tree: Tree,
    top: str,
    path: str,
    names: tuple[str, ...],
    before: tuple[str, ...] = (),
    after: tuple[str, ...] = (),
) -> str | None:
    """Return the file that ignores `path`, or a folder on the way to it.

    Files called `names` count in every folder from `top` down. Those `before` and `after` are paths
    from `top` and speak for it. Of two that disagree, the later wins.
    """
    folders = folders_between(top, paths.parent(path))
    first, last = _specs(tree, top, before), _specs(tree, top, after)
    for folder, entry in zip(folders, [*folders[1:], path], strict=False):
        first += _specs(tree, folder, names)
        for base, file, lines in reversed(first + last):
            if line := _deciding(lines, paths.relative(entry, base).lower(), entry != path):
                if line.ignores:
                    return file
                break
    return None


def _deciding(lines: list[_Line], path: str, is_folder: bool) -> _Line | None:
    fitting = (line for line in reversed(lines) if is_folder or not line.only_folders)
    return next((line for line in fitting if line.matches(path)), None)


@per_tree
def _specs(
    tree: Tree, folder: str, names: tuple[str, ...]
) -> tuple[tuple[str, str, list[_Line]], ...]:
    files = (paths.join(folder, name) for name in names)
    return tuple((folder, file, _lines(text)) for file in files if (text := read_text(tree, file)))


def _lines(text: str) -> list[_Line]:
    lines = []
    for written in text.removeprefix("\ufeff").lower().splitlines():
        line = written if written.endswith("\\ ") else written.rstrip()
        glob = line.removeprefix("!").removesuffix("/")
        if glob and not line.startswith("#"):
            glob = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
            lines.append(_Line(matcher([glob]), not line.startswith("!"), line.endswith("/")))
    return lines
