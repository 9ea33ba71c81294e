"""Picks a few of the project's files which, when read, bring different instructions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from syncd.errors import SyncdError
from syncd.files import paths
from syncd.files.project import SOURCE, Project
from syncd.layers.inventory import InstructionFile, classify
from syncd.text import globs
from syncd.views.explaining.setting import Setting

RULES_TRIED = 200
FILES_TRIED = 20_000  # For one glob.


class Samples:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._files = sorted(project.files)

    def in_folder(self, folder: str) -> str | None:
        """Return a file directly in the folder if there is one, so no deeper rules join in."""
        start = f"{folder}/" if folder else ""
        directly = self._first(start, lambda path: paths.parent(path) == folder)
        return directly or self._first(start, lambda path: True)

    def for_rules(self, rules: Iterable[Sequence[str]], most: int) -> list[str]:
        """Return a match for each list of globs, as far as `most` files go."""
        chosen: list[str] = []
        for patterns in islice(filter(None, rules), RULES_TRIED):
            matches = globs.matcher(patterns)
            if len(chosen) < most and not any(map(matches, chosen)):
                starts = dict.fromkeys(map(globs.literal_start, patterns))
                chosen += islice(filter(None, (self._first(each, matches) for each in starts)), 1)
        return chosen

    def _first(self, start: str, wanted: Callable[[str], bool]) -> str | None:
        tried = (self._files[place] for place in paths.starting(self._files, start)[:FILES_TRIED])
        first_dot_file = None
        for path in filter(self._is_work, filter(wanted, tried)):
            if "/." not in f"/{path[len(start) :]}":
                return path
            first_dot_file = first_dot_file or path
        return first_dot_file

    def _is_work(self, path: str) -> bool:
        is_instruction = classify(path) or f"/{SOURCE}/" in f"/{path}"
        return not is_instruction and self._project.tree.is_file(self._project.absolute(path))


def path_rules(
    project: Project, setting: Setting, files: Iterable[InstructionFile]
) -> Iterator[list[str]]:
    """Yield each rule's globs, from the root: the source's, then those in agents' own files."""
    yield from (rule.globs for rule in setting.rules)
    for file in files:
        if file.slot.suffix and file.agent:
            text = (project.read(file.path) or b"").decode(errors="replace")
            with suppress(ValueError, SyncdError):  # A rule that cannot be read gets no sample.
                patterns = setting.adapter(file.agent).read_rule(text).paths
                yield [each for glob in patterns for each in globs.expand(glob, file.folder)]
