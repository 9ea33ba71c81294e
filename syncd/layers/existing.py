"""The instruction files that are there now, and whose each of them is."""

from functools import cached_property

from syncd.errors import InputError
from syncd.files import paths
from syncd.files.project import CONFIG, Project
from syncd.files.tree import MAX_READ, Kind
from syncd.layers.inventory import InstructionFile, instruction_files
from syncd.layers.skill_places import holder, is_copy
from syncd.model.output import USER_HEADER
from syncd.source.config import Config
from syncd.storage.marked import Document, Fault, key, parse
from syncd.storage.merged import settle
from syncd.text import conflicts, markers
from syncd.text.decoding import MAX_FILE, decode

_USER_MARK = f":part {USER_HEADER} ".encode()
_BARE_END = f"\n{markers.closing({})}\n".encode()


class Existing:
    def __init__(self, project: Project, config: Config) -> None:
        self.project, self.config = project, config
        self._documents: dict[str, Document] = {}
        self._owners: dict[str, str | None] = {"": None}

    def under(self, config: Config) -> "Existing":
        """The same files, judged by other settings."""
        other = Existing(self.project, config)
        other.all_files = self.all_files
        return other

    @cached_property
    def all_files(self) -> list[InstructionFile]:
        return instruction_files(self.project)

    @cached_property
    def files(self) -> dict[str, InstructionFile]:
        """Those that are this project's to manage, ignored ones included."""
        return {file.path: file for file in self.all_files if not self.is_elsewhere(file.path)}

    @cached_property
    def unmarked(self) -> dict[str, InstructionFile]:
        """Those of them that are no output."""
        return {path: file for path, file in self.files.items() if not self.is_marked(path)}

    def is_elsewhere(self, path: str) -> bool:
        if "/skills/" in path and is_copy(self.project, holder(path) or ""):
            return True  # A skill's AGENTS.md is that skill's own.
        if self.config.excludes(path) or self.other_project(paths.parent(path)) is not None:
            return True
        return self.is_user_level(path)

    def is_user_level(self, path: str) -> bool:
        """An output of `--user`, as a dotfiles repository holds them."""
        data = self.project.content(path)
        return isinstance(data, bytes) and _USER_MARK in data and self._has_user_header(path)

    def _has_user_header(self, path: str) -> bool:
        found = self.document(path)
        return bool(found.fault) or ("part", USER_HEADER) in map(key, found.blocks)

    def is_the_teams(self, path: str) -> bool:
        """Whether a fault that involves this file is one that the team can mend."""
        file = self.files.get(path)
        personal = file and file.slot.personal and path not in self.project.listing.tracked
        return path in self.project.files and not personal and not self.is_elsewhere(path)

    def other_project(self, folder: str) -> str | None:
        """The submodule, nested repository or project with its own source that holds `folder`."""
        if folder not in self._owners:
            project = self.project
            is_one = folder in project.nested_repositories or paths.join(folder, CONFIG) in (
                project.files
            )
            is_one = is_one or project.kind(paths.join(folder, ".git")) is not None
            above = self.other_project(paths.parent(folder))
            self._owners[folder] = above or (folder if is_one else None)
        return self._owners[folder]

    def is_bare_run(self, path: str) -> bool:
        """Tells at a glance that a file is marked, and holds no other tool's block or record."""
        data = self.project.content(path)
        if not isinstance(data, bytes) or not data.endswith(_BARE_END):
            return False
        return data.count(b"<") == data.count(markers.OPENING.encode())

    def is_marked(self, path: str) -> bool:
        data = self.project.content(path)
        ends_run = isinstance(data, bytes) and data.endswith(_BARE_END) and b"\0" not in data
        return ends_run or self.document(path).marked

    def is_unmanaged(self, path: str) -> bool:
        return not self.is_marked(path) and self.document(path).unmanaged

    def document(self, path: str) -> Document:
        """An empty document stands for no file, and for a link."""
        if path not in self._documents:
            self._documents[path] = self._read(path)
        return self._documents[path]

    def _read(self, path: str) -> Document:
        data = self.project.content(path)
        if not isinstance(data, bytes):
            return Document()
        try:
            # Many rules add up to an output that is larger than any one of them may be.
            text = decode(data, path, MAX_READ - 1 if markers.occur_in(data) else MAX_FILE)
        except InputError as error:
            fault = Fault(error.message, error.line)
            return Document(marked=markers.occur_in(data), fault=fault)
        document = parse(text)
        untouched = not document.fault and all(block.intact for block in document.blocks)
        if document.marked and not (untouched and not document.loose and not document.foreign):
            # An output's fences prove nothing: git may have put a conflict inside one.
            line = conflicts.first_marker(text, path in self.project.listing.unmerged)
            if line or conflicts.sides(text)[0] != text:
                document = settle(self.project, path, text, line) or document
        if document.marked and b"\0" in data:
            return document._replace(flaw="it is saved as UTF-16, which agents cannot read")
        return document


def cure_before_adopting(project: Project, path: str) -> str:
    """Return what to do about a file that `init` and `adopt` leave alone, or "" if they take it."""
    if not path.isprintable():
        return "Give it a name that is printable UTF-8, or list it under `exclude` in the config."
    if project.kind(path) is Kind.LINK and project.is_private(path):
        return "Delete the link: it leads to nothing that the team shares."
    return ""
