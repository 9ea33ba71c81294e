"""Finds the path rules that a file matches without trying every rule."""

from collections.abc import Iterable

from syncd.files import paths


class RuleIndex:
    """The positions of rules, by the folders that their patterns start with."""

    def __init__(self, heads: Iterable[Iterable[str]]) -> None:
        self._by_folder: dict[str, list[int]] = {}
        for position, folders in enumerate(heads):
            for folder in folders:
                self._by_folder.setdefault(folder, []).append(position)

    def candidates(self, path: str) -> list[int]:
        """In order, the rules that could match a project path."""
        folders = paths.lineage(paths.parent(path))
        return sorted({each for folder in folders for each in self._by_folder.get(folder, ())})


def fixed_folder(pattern: str) -> str:
    """The folder that a pattern spells out before its first special character."""
    end = min((at for mark in "*?[{\\" if (at := pattern.find(mark)) >= 0), default=len(pattern))
    return pattern[:end].rpartition("/")[0]
