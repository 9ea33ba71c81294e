"""Follows a file's imports: the file comes whole, then each import in turn, depth first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from syncd.files import paths
from syncd.files.tree import Tree, per_tree
from syncd.model.loading import Piece, Reason, Scope, Session, Skip

from ..common.names import near_misses
from .documents import Document, document, import_targets, is_text
from .settings import Settings, excluder

MAX_HOPS = 4


class File(NamedTuple):
    path: str
    key: str  # The path under which Claude Code remembers it: for a rule, the real one.
    document: Document
    scope: Scope
    importer: str | None = None
    spelling: str | None = None  # Its path through a linked folder, if a read led to it that way.

    def piece(self, trigger: str | None = None) -> Piece:
        text = self.document.text
        return Piece(self.path, text, self.scope, trigger=trigger, importer=self.importer)

    def skip(self, reason: Reason, cause: str, by: str | None = None) -> Skip:
        return Skip(self.path, reason, cause, by, self.scope)


@dataclass
class Walk:
    """One pass over some files, in which each real path is opened once."""

    tree: Tree
    session: Session
    settings: Settings
    follows_outside: bool
    skips: list[Skip] = field(default_factory=list)
    seen: dict[str, str] = field(default_factory=dict)  # Real paths, and how each was reached.
    also_seen: list[Mapping[str, object]] = field(default_factory=list)  # More that count as seen.

    def may_reach(self, scope: Scope, *targets: str) -> bool:
        """Whether an import or a linked rule may lead to these paths."""
        return (
            scope is Scope.USER
            or self.follows_outside
            or all(paths.is_within(target, self.session.cwd) for target in targets)
        )

    def named(self, folder: str, *names: str, scope: Scope = Scope.PROJECT) -> list[File]:
        """Return the files with these names in `folder`, each followed by its imports."""
        if folder == self.settings.former_home:
            names = tuple(name for name in names if "/" not in name)
        present, misnamed = _present_and_misnamed(self.tree, folder, names, scope)
        self.skips += misnamed
        return [file for path in present for file in self.files(path, path, scope)]

    def files(
        self, path: str, key: str, scope: Scope, importer: str | None = None, hops: int = 0
    ) -> Iterator[File]:
        real = self.tree.real(path)
        if real in self.seen or any(real in each for each in self.also_seen):
            if (first := self.seen.get(real, real)) != path:
                self._skip(path, Reason.REPEAT, "the same file as {by}", first, scope)
            return
        excludes = () if scope is Scope.MANAGED else self.settings.excludes
        if excludes and (by := excluder(self.tree, excludes, path, key)):
            self._skip(path, Reason.SETTING, "claudeMdExcludes in {by} names it", by, scope)
            return
        self.seen[real] = path
        found = document(self.tree, real)
        if found is None:
            self._skip(path, Reason.NO_ROOM, "larger than 4 MiB, or unreadable", importer, scope)
        elif not found.trimmed:
            self._skip(path, Reason.EMPTY, "empty, comments and front matter aside", None, scope)
        else:
            yield File(path, key, found, scope, importer)
            if found.imports:
                yield from self._imports(path, real, scope, hops)

    def _imports(self, path: str, real: str, scope: Scope, hops: int) -> Iterator[File]:
        for target in import_targets(self.tree, real, self.session.home):
            if refusal := self._refusal(target, scope, hops):
                self._skip(target, *refusal, path, scope)
            else:
                yield from self.files(target, target, scope, path, hops + 1)

    def _refusal(self, target: str, scope: Scope, hops: int) -> tuple[Reason, str] | None:
        is_file = self.tree.is_file(target)
        # Beyond the project, the tree may not show a file that is there.
        is_missing = not is_file and paths.is_within(target, self.settings.root or self.session.cwd)
        if not is_missing and not self.may_reach(scope, target, self.tree.real(target)):
            return Reason.OUTSIDE, "imported by {by}, but outside the start folder"
        if not is_file:
            return Reason.BAD_IMPORT, "imported by {by}, but there is no such file"
        if not is_text(target):
            return Reason.BAD_IMPORT, "imported by {by}, but this type of file cannot be"
        if hops >= MAX_HOPS and self.tree.real(target) not in self.seen:
            return Reason.BAD_IMPORT, f"imported by {{by}}, but more than {MAX_HOPS} imports deep"
        return None

    def _skip(self, path: str, reason: Reason, cause: str, by: str | None, scope: Scope) -> None:
        self.skips.append(Skip(path, reason, cause, by, scope))


@per_tree
def _present_and_misnamed(
    tree: Tree, folder: str, names: tuple[str, ...], scope: Scope
) -> tuple[list[str], list[Skip]]:
    wanted = [paths.join(folder, name) for name in names]
    misnamed = [
        skip
        for path in wanted
        for skip in near_misses(tree, paths.parent(path), (paths.name(path),), scope)
    ]
    return list(filter(tree.is_file, wanted)), misnamed
