"""Our sections of git's local exclude file.

Worktrees share that file, so each checkout of each project has a section of its own.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote

from filelock import FileLock

from syncd.files import paths
from syncd.files.git import Git, anchored
from syncd.writing import settings_files

ANYWHERE = "**/"  # Before a name, for an entry that holds in every folder.
_BEGIN = "# syncd: personal files of "
_END = "# syncd: end"
_SECTION = re.compile(rf"(?m)^{_BEGIN}([^\s:]++):(\S*+)\r?\n((?:/.*\n)*){_END}\r?$\n?")
_PATIENCE = 30  # Seconds.


class Section:
    """Paths are from the folder that `git` runs in."""

    def __init__(self, git: Git) -> None:
        asked = ("rev-parse", "--git-dir", "--git-common-dir", "--show-prefix")
        own, common, self._prefix = os.fsdecode(git.run(*asked)).split("\n")[:3]
        self._common = Path(git.folder, common).resolve()
        checkout = os.path.relpath(Path(git.folder, own).resolve(), self._common)
        self._key = quote(os.fsencode(Path(checkout).as_posix())), quote(os.fsencode(self._prefix))
        self.file = (self._common / "info/exclude").resolve()

    def read(self) -> set[str]:
        sections = _SECTION.finditer(settings_files.read(self.file))
        lines = (
            line for each in sections if each.group(1, 2) == self._key for line in _lines(each)
        )
        return {re.sub(r"\\(.)", r"\1", line)[1:].removeprefix(self._prefix) for line in lines}

    def write(self, entries: Iterable[str]) -> None:
        """Also drops the sections of worktrees that are gone."""

        def kept(found: re.Match[str]) -> str:
            is_there = (self._common / unquote(found[1], errors="surrogateescape")).is_dir()
            return found[0] if is_there and found.group(1, 2) != self._key else ""

        lines = [anchored(paths.join(self._prefix, path)) for path in sorted(entries)]
        lines = [line.replace(anchored(ANYWHERE), f"/{ANYWHERE}") for line in lines]
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._common / "syncd-exclude.lock", timeout=_PATIENCE):
            text = _SECTION.sub(kept, settings_files.read(self.file))
            if lines:
                text += "\n" * (text[-1:] not in "\n")
                text += "\n".join([_BEGIN + ":".join(self._key), *lines, _END, ""])
            settings_files.write(self.file, text)


def _lines(section: re.Match[str]) -> list[str]:
    return [line.removesuffix("\r") for line in section[3].split("\n")[:-1]]
