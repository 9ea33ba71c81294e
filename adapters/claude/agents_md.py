"""AGENTS.md, which a built-in plugin adds. The plugin keeps its own account of what is loaded."""

from collections import ChainMap
from collections.abc import Iterable, Mapping

from syncd.files import paths
from syncd.files.tree import Tree
from syncd.model.loading import Load, Piece, Reason, Scope, Session

from .documents import length, whole_lines
from .imports import File, Walk
from .settings import Mode, Settings

NAMES = ("AGENTS.md", ".claude/AGENTS.md")

# In characters, for one file that is loaded on demand.
LIMIT, PREVIEW = 100_000, 2_000


class AgentsFiles:
    def __init__(self, tree: Tree, session: Session, settings: Settings, result: Load) -> None:
        self._tree, self._session, self._settings, self._result = tree, session, settings, result
        self._hider: str | None = None  # The file that switches every AGENTS.md off.
        self._paths: set[str] = set()
        self._texts: dict[str, str] = {}  # The project's texts at launch, with their files.

    def at_launch(self, loaded: list[File], folders: list[str], claude: list[File]) -> list[File]:
        """Return `loaded` with the AGENTS.md files of `folders` put in. `claude` may hide them."""
        self._hider = _first(claude)
        self._paths = {file.key for file in loaded}
        self._texts = _texts(loaded)
        walk, files = self._walk(), loaded.copy()
        place = 0
        for folder in folders:
            if paths.name(folder) == ".claude":  # Its files counted as its parent's until now.
                place = 0
            if added := self._new_files(walk, folder, self._hider, self._texts):
                place = _place(files, folder, place)
                files[place:place] = added
        if len(files) > len(loaded):
            self._texts |= _texts(files)
        return files

    def on_read(self, path: str, claude: Mapping[str, list[File]]) -> list[Piece]:
        """Return what a read adds. `claude` has the Claude files of each folder down to `path`."""
        texts = ChainMap(*map(_texts, claude.values()), self._texts)
        walk = self._walk()
        return [
            _whole_or_preview(file, path)
            for folder, own in claude.items()
            for file in self._new_files(walk, folder, self._hider or _first(own), texts)
            if file.path != path
        ]

    def _walk(self) -> Walk:
        return Walk(self._tree, self._session, self._settings, self._settings.follows_outside)

    def _new_files(
        self, walk: Walk, folder: str, hider: str | None, texts: Mapping[str, str]
    ) -> list[File]:
        mode, mode_file = self._settings.mode
        is_off = mode in (Mode.CLAUDE_ONLY, Mode.MANAGED_ONLY)
        is_hidden = hider is not None and mode is Mode.EITHER
        if is_off or is_hidden:  # Then it must not stand in the way of another folder's file.
            walk = self._walk()
        skips, new_files = self._result.skips, []
        for file in walk.named(folder, *NAMES):
            if file.key in self._paths:
                continue
            if twin := texts.get(file.document.trimmed):
                skips.append(file.skip(Reason.REPEAT, "the same text as {by}", twin))
            elif is_off:
                skips.append(file.skip(Reason.SETTING, "turned off in {by}", mode_file))
            elif is_hidden:
                skips.append(file.skip(Reason.HIDDEN, "hidden by {by}", hider))
            else:
                self._paths.add(file.key)
                new_files.append(file)
        # A faulty import is no news where the importer does not load.
        faults = (Reason.OUTSIDE, Reason.BAD_IMPORT) if is_off or is_hidden else ()
        skips += (skip for skip in walk.skips if skip.reason not in faults)
        walk.skips.clear()
        return new_files


def _first(files: list[File]) -> str | None:
    return files[0].path if files else None


def _texts(files: Iterable[File]) -> dict[str, str]:
    own = (Scope.PROJECT, Scope.LOCAL)
    return {file.document.trimmed: file.path for file in files if file.scope in own}


def _place(files: list[File], folder: str, start: int) -> int:
    """Return the index of the first project file from `start` on that is of a deeper folder."""
    below = paths.join(folder, ".")[:-1]
    for index, file in enumerate(files[start:], start):
        if file.scope in (Scope.PROJECT, Scope.LOCAL) and not file.importer:
            rest = file.key.removeprefix(below)
            if rest != file.key and "/" in rest and not rest.startswith(".claude/"):
                return index
    return len(files)


def _whole_or_preview(file: File, trigger: str) -> Piece:
    piece, heading = file.piece(trigger), length(f"Contents of {file.path}:\n\n")
    if heading + length(piece.text) <= LIMIT:
        return piece
    kept = whole_lines(piece.text, max(PREVIEW - heading, 0))
    cause = f"over {LIMIT:,} characters, so only a preview is sent"
    return piece._replace(text=kept, cut=file.document.cut_at(len(kept), cause))
