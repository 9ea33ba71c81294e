"""Finds the path rules that a file matches without trying every rule."""

from collections.abc import Iterable
from itertools import product

from syncd.files import paths
from syncd.text.globs import plain_folder


class RuleIndex:
    """The positions of rules, by the folder and the extension that their globs spell out."""

    def __init__(self, globs_by_rule: Iterable[Iterable[str]]) -> None:
        self._positions: dict[tuple[str, str], list[int]] = {}
        for position, globs in enumerate(globs_by_rule):
            for glob in globs:
                key = plain_folder(glob), _extension(glob)
                self._positions.setdefault(key, []).append(position)
        self._longest = max((len(folder) for folder, _ in self._positions), default=0)

    def candidates(self, path: str) -> list[int]:
        """Return, in order, the rules that could match a project path."""
        if not self._positions:
            return []
        folders = paths.lineage(paths.parent(path)[: self._longest + 1])
        keys = product(folders, ("", _extension(path)))
        return sorted({position for key in keys for position in self._positions.get(key, ())})


def _extension(path: str) -> str:
    _, dot, extension = path.rpartition(".")
    return extension if dot and extension.isalnum() else ""
