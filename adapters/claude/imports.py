"""Follows a file's imports: the file comes whole, then each import in turn, depth first."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from syncd.agents.loading import Piece, Reason, Scope, Session, Skip
from syncd.files import paths
from syncd.files.tree import Tree

from .documents import Document, document, import_targets, is_text
from .settings import Excludes, Settings, excluder

MAX_HOPS = 4


@dataclass(frozen=True)
class File:
    path: str
    real: str
    document: Document
    scope: Scope
    importer: str | None

    def piece(self, trigger: str | None = None) -> Piece:
        return Piece(
            self.path, self.document.text, self.scope, trigger=trigger, importer=self.importer
        )


@dataclass
class Walk:
    """One pass over some files, in which each real path is opened once."""

    tree: Tree
    session: Session
    settings: Settings
    excludes: Excludes
    skips: list[Skip]
    seen: dict[str, str] = field(default_factory=dict)  # Real paths, and how each was reached.

    def may_reach(self, path: str, scope: Scope) -> bool:
        """Whether an import or a linked rule may lead to `path`."""
        return (
            scope is Scope.USER
            or self.settings.follows_outside
            or paths.is_within(self.tree.real(path), self.session.cwd)
        )

    def files(
        self, path: str, scope: Scope, importer: str | None = None, hops: int = 0
    ) -> Iterator[File]:
        real = self.tree.real(path)
        if not self.tree.is_file(real):
            return
        if real in self.seen:
            if self.seen[real] != path:
                self._skip(path, Reason.REPEAT, "the same file as {by}", self.seen[real], scope)
            return
        if scope is not Scope.MANAGED and (by := excluder(self.tree, self.excludes, path)):
            self._skip(path, Reason.SETTING, "claudeMdExcludes in {by} names it", by, scope)
            return
        self.seen[real] = path
        found = document(self.tree, real)
        if found is None:
            self._skip(path, Reason.NO_ROOM, "larger than 4 MiB, or unreadable", importer, scope)
        elif not found.text.strip():
            self._skip(path, Reason.EMPTY, "empty, but for comments and front matter", None, scope)
        else:
            yield File(path, real, found, scope, importer)
            for target in import_targets(self.tree, real, self.session.home):
                if refusal := self._refusal(target, scope, hops):
                    self._skip(target, *refusal, path, scope)
                else:
                    yield from self.files(target, scope, path, hops + 1)

    def _refusal(self, target: str, scope: Scope, hops: int) -> tuple[Reason, str] | None:
        is_file = self.tree.is_file(target)
        # Beyond the project, the tree may not show a file that is there.
        is_missing = not is_file and paths.is_within(target, self.settings.project)
        if not is_missing and not self.may_reach(target, scope):
            return Reason.OUTSIDE, "imported by {by}, but outside the start folder"
        if not is_file:
            return Reason.BAD_IMPORT, "imported by {by}, but there is no such file"
        if not is_text(target):
            return Reason.BAD_IMPORT, "imported by {by}, but files of this type are not"
        if hops >= MAX_HOPS and self.tree.real(target) not in self.seen:
            return Reason.BAD_IMPORT, f"imported by {{by}}, but more than {MAX_HOPS} imports deep"
        return None

    def _skip(self, path: str, reason: Reason, cause: str, by: str | None, scope: Scope) -> None:
        self.skips.append(Skip(path, reason, cause, by, scope))
