"""One skill in one of the agents' folders, beside what the source gives now."""

from dataclasses import dataclass
from functools import cached_property

from syncd.artefacts import letter_case
from syncd.artefacts.skills.source import File, Skill
from syncd.files import paths
from syncd.files.project import SKILLS, Project
from syncd.files.tree import Content
from syncd.layers.inventory import is_there
from syncd.layers.skill_places import RECORD, has_record
from syncd.storage import record
from syncd.text import sums


@dataclass(frozen=True)
class Copy:
    """Files are named by their path from the skill's folder."""

    project: Project
    folder: str
    skill: Skill | None  # None if the source no longer has it.
    is_needed: bool
    visible: list[str]

    @property
    def source(self) -> str:
        return f"{SKILLS}/{paths.name(self.folder)}"

    @property
    def wanted(self) -> dict[str, File]:
        return self.skill.files if self.skill and self.is_needed else {}

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    @cached_property
    def is_recorded(self) -> bool:
        return has_record(self.project, self.folder)

    @cached_property
    def record(self) -> record.Record:
        """It may be a stranger's, so it cannot name a file outside the folder."""
        self.project.require_readable(self.path(RECORD))
        found = record.parse(self.project.read(self.path(RECORD)) or b"")
        plain = (name for name in found if paths.resolve("", name) == name != RECORD)
        return {name: found[name] for name in plain if not paths.escapes(name)}

    @cached_property
    def found(self) -> dict[str, Content]:
        """What is there. A file that git ignores counts only if it is, or should be, ours."""
        project, wanted = self.project, set(map(self.path, self.wanted))
        listed = map(self.path, (*self.visible, *self.record))
        files = wanted.union(letter_case.without_other_spellings(project, listed, wanted))
        contents = {}
        for path in sorted(path for path in files if is_there(project, path)):
            project.require_readable(path)
            contents[paths.relative(path, self.folder)] = project.content(path)
        return {name: content for name, content in contents.items() if content is not None}

    def is_current(self, name: str) -> bool:
        now, file = self.found.get(name), self.skill and self.skill.files.get(name)
        if not file or not isinstance(now, bytes):
            return False
        return now == file.data or sums.with_lf(now) == sums.with_lf(file.data)

    @cached_property
    def edited(self) -> list[str]:
        """The files that are neither as the source has them nor as syncd wrote them."""
        return [
            name
            for name, now in self.found.items()
            if not self.is_current(name)
            and not (isinstance(now, bytes) and record.checksum(now) in self.record.get(name, ()))
        ]

    @property
    def is_someone_elses(self) -> bool:
        """With no record, a folder is ours only if it holds nothing but what the source has."""
        is_repository = self.project.kind(self.path(".git")) is not None
        return not self.is_recorded and (is_repository or bool(self.edited))
