"""Puts what a project's code says into the user's terms: real paths, and `--user` commands."""

import re
from collections.abc import Iterable
from functools import cached_property

from syncd.errors import SyncdError
from syncd.files import paths
from syncd.files.project import SOURCE
from syncd.fixes import Reader
from syncd.layers.folders import from_home
from syncd.layers.home import Home
from syncd.model.findings import Finding
from syncd.writing import state

_COMMAND = re.compile(r"`syncd (init|render|check|adopt|undo|eject|add|remove)\b(?! --user)")


class Teller:
    def __init__(self, home: Home) -> None:
        self._home, self._reader = home, Reader("--user", self.path)

    def path(self, path: str) -> str:
        return from_home(self._home.spelled(path)) if path else ""

    def text(self, text: str) -> str:
        text = self._paths.sub(lambda found: self.path(found[0]), text)
        return _COMMAND.sub(r"\g<0> --user", text)

    def findings(self, findings: Iterable[Finding]) -> list[Finding]:
        return [
            each._replace(
                path=self.path(each.path),
                message=self.text(each.message),
                fix=self.text(self._reader.words(each.fix)),
                diff=self.text(each.diff) if each.diff.startswith("(- ") else each.diff,
            )
            for each in findings
        ]

    def error(self, error: SyncdError) -> SyncdError:
        path = error.path if error.path.startswith("/") else self.path(error.path)
        return type(error)(
            self.text(error.message), self.text(self._reader.words(error.fix)), path, error.line
        )

    @cached_property
    def _paths(self) -> re.Pattern[str]:
        """The folders that a path in a message can start with."""
        home = self._home
        files = [*(each.spelled for each in home.places), *map(home.spelled, home.files)]
        folders = {SOURCE, home.base, state.folder(home.root), home.relative(home.session.home)}
        folders |= {paths.parent(home.relative(file)) for file in files}
        folders |= {home.relative(each.folder) for each in home.agents.values()}
        choices = "|".join(map(re.escape, sorted(filter(None, folders), key=len, reverse=True)))
        return re.compile(rf"(?<![\w./~-])(?:{choices})(?=/)")
