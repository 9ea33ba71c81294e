"""Asks an agent's loader model what it gets without our help, at launch and on any read."""

from collections.abc import Iterable, Iterator

from syncd.adapters import ADAPTERS
from syncd.delivery.survey import PROBE
from syncd.files import paths
from syncd.files.tree import Tree
from syncd.layers.inventory import classify
from syncd.model.adapter import Adapter
from syncd.model.loading import Piece, Reason, Role, Session
from syncd.owed.catalogue import Entry
from syncd.secrets import redact
from syncd.text import globs


class Native:
    def __init__(
        self, adapter: Adapter, tree: Tree, session: Session, root: str, folders: Iterable[str]
    ) -> None:
        """Run one session that reads a file in each of the `folders`, from the top down."""
        self._adapter, self._tree, self._root = adapter, tree, root
        self._start = paths.relative(session.cwd, root)
        probes = (paths.join(paths.join(root, folder), PROBE) for folder in sorted(folders))
        self._load = adapter.load(tree, session._replace(reads=tuple(probes)))
        launch = [piece for piece in self._load.pieces if not piece.trigger]
        self.listed = {piece.path for piece in launch if piece.role is Role.LISTING}
        texts = (self._text(piece) for piece in launch if piece.role is Role.INSTRUCTIONS)
        self.launch = "\n".join(dict.fromkeys(texts))

    def switched_off(self) -> set[bytes | None]:
        """Return the content of each file that a setting keeps from the agent, on purpose."""
        skips = (skip for skip in self._load.skips if skip.reason is Reason.SETTING)
        return {self._tree.read(skip.path) for skip in skips} - {None}

    def on_read(self) -> Iterator[Entry]:
        """Yield each text that a read brings in, with the files for which it does."""
        scopes: dict[str, list[str] | None] = {}
        for skip in self._load.skips:
            if skip.reason is Reason.UNMATCHED and (scope := self._globs(skip.path)):
                text = (self._tree.read(skip.path) or b"").decode(errors="replace")
                yield self._entry(skip.path, redact(text), "", scope)
        for piece in self._load.pieces:
            if piece.trigger and piece.role is Role.INSTRUCTIONS:
                inherited = scopes.get(piece.importer or "")
                scope = scopes[piece.path] = self._globs(piece.path) or inherited
                folder = paths.relative(paths.parent(piece.trigger), self._root)
                yield self._entry(piece.path, self._text(piece), folder, scope or [])

    def _entry(self, path: str, text: str, folder: str, scope: list[str]) -> Entry:
        if scope:
            folder = globs.common_folder(scope)
            if self._adapter.loads_only_below_start and paths.is_within(self._start, folder):
                folder = self._start
            elif self._adapter.loads_only_below_start and not paths.is_within(folder, self._start):
                text = ""
        path = paths.relative(path, self._root)
        return Entry(f"native:{folder}:{path}", path, text, folder, scope, native=True)

    def _globs(self, path: str) -> list[str] | None:
        """Return the scope of one of the project's path rules."""
        file = paths.is_within(path, self._root) and classify(paths.relative(path, self._root))
        if not file or not file.slot.suffix or not file.agent:
            return None
        text = (self._tree.read(path) or b"").decode(errors="replace").replace("\r\n", "\n")
        reading = ADAPTERS[file.agent].read_rule(text)
        if reading.is_limited:
            return None
        return [each for glob in reading.paths for each in globs.expand(glob, file.folder)]

    def _text(self, piece: Piece) -> str:
        """Return a piece, with what its agent leaves out of a file by design, such as comments."""
        whole = b"" if piece.cut else self._tree.read(piece.path) or b""
        text = whole.decode(errors="replace")
        return redact(text if piece.text in text else f"{piece.text}\n{text}")
