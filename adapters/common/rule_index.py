"""Finds the path rules that a file matches without trying every rule."""

import re
from collections.abc import Iterable

from syncd.files import paths

_PLAIN_START = re.compile(r"[^*?\[{\\]*")


class RuleIndex:
    """The positions of rules, by the folder and the extension that their globs spell out."""

    def __init__(self, globs_by_rule: Iterable[Iterable[str]]) -> None:
        self._positions: dict[tuple[str, str], list[int]] = {}
        for position, globs in enumerate(globs_by_rule):
            for glob in globs:
                start = _PLAIN_START.match(glob)
                folder = start[0].rpartition("/")[0] if start else ""
                self._positions.setdefault((folder, _extension(glob)), []).append(position)

    def candidates(self, path: str) -> list[int]:
        """In order, the rules that could match a project path."""
        keys = (
            (folder, extension)
            for folder in paths.lineage(paths.parent(path))
            for extension in ("", _extension(path))
        )
        return sorted({position for key in keys for position in self._positions.get(key, ())})


def _extension(path: str) -> str:
    _, dot, extension = path.rpartition(".")
    return extension if dot and extension.isalnum() else ""
