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
from syncd.storage.drift import State, Storage
from syncd.text import sums


@dataclass(frozen=True)
class Copy(Storage[str, Content, File]):
    """Files are named by their path from the skill's folder."""

    project: Project
    folder: str
    skill: Skill | None  # None if the source no longer has it.
    is_needed: bool
    visible: list[str]

    missing = "missing", "this output has not been written"
    unwanted = "orphaned", "the source no longer gives {}"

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
        """The checksums. They may be a stranger's, so names outside the folder are dropped."""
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

    def state(self, key: str, found: Content, wanted: File | None) -> State:
        if not isinstance(found, bytes):
            return State.EDITED
        file = self.skill and self.skill.files.get(key)
        if file and (found == file.data or sums.with_lf(found) == sums.with_lf(file.data)):
            return State.FINE if wanted else State.STALE
        return State.STALE if record.checksum(found) in self.record.get(key, ()) else State.EDITED

    def place(self, key: str, found: Content | None) -> tuple[str, None, str]:
        return self.path(key), None, "this file"

    def texts(self, found: Content, wanted: File) -> tuple[str, str]:
        if not isinstance(found, bytes) or sums.is_binary(found) or sums.is_binary(wanted.data):
            return "", ""
        now, source = (sums.with_lf(data).decode(errors="replace") for data in (found, wanted.data))
        return now, source

    def unwanted_edit(self, key: str) -> str:
        is_ours = key in self.record
        return "{} was edited here, and is no longer needed" if is_ours else "{} was added here"

    @cached_property
    def edited(self) -> list[str]:
        """The files that are neither as the source has them nor as syncd wrote them."""
        return [key for key in self.found if self.state(key, self.found[key], None) is State.EDITED]

    @property
    def is_someone_elses(self) -> bool:
        """Whether it has no record, and holds anything but what the source has."""
        is_repository = self.project.kind(self.path(".git")) is not None
        return not self.is_recorded and (is_repository or bool(self.edited))
