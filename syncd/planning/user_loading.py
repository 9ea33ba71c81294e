"""What each agent loads from the user's files: the guard's view of it, and the faults in it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from syncd import fixes, wording
from syncd.delivery.faults import DOUBLE, spoken
from syncd.delivery.survey import Survey, arrived, lines
from syncd.files.project import CONFIG, Project
from syncd.fixes import Fix, Hint
from syncd.layers.user_files import UserExisting
from syncd.model.adapter import Adapter
from syncd.model.findings import Finding, Severity
from syncd.model.loading import Load, Piece, Reason, Role, Scope
from syncd.planning.guard import Guard, Loss

T = TypeVar("T")

_LOSSES = {Reason.HIDDEN: "hidden", Reason.SETTING: "hidden", Reason.NO_ROOM: "truncated"}


class UserSurvey(Survey):
    """One session for each agent, in a folder that adds nothing."""

    def __init__(self, existing: UserExisting) -> None:
        super().__init__(existing.home, existing.all_files, existing.config.adapters)
        self.existing = existing

    def load(self, adapter: Adapter, start: str = "", project: Project | None = None) -> Load:
        tree = (project or self.project).tree
        if (key := (id(tree), adapter.name, start)) not in self._loads:
            self._loads[key] = adapter.load(tree, self.existing.home.session)
        return self._loads[key]

    def faults(self, find: Callable[[Adapter, str], Iterable[T]]) -> Iterator[T]:
        return (fault for adapter in self.adapters for fault in find(adapter, ""))

    def findings(self) -> Iterator[Finding]:
        for adapter in self.adapters:
            yield from self._skipped(adapter)
            yield from self._doubled(adapter)

    def _skipped(self, adapter: Adapter) -> Iterator[Finding]:
        existing, home, load = self.existing, self.existing.home, self.load(adapter)
        own = {each.spelled for each in home.places if each.agent == adapter.name}
        for skip in load.skips:
            path, by = home.relative(skip.path), home.relative(skip.by) if skip.by else ""
            if skip.reason not in _LOSSES or skip.path not in own or existing.is_elsewhere(path):
                continue
            if spoken(home.text(path)) <= arrived(load):
                continue
            ceiling: Severity = "error" if by in existing.files else "warning"
            hint: Hint
            if skip.reason is Reason.NO_ROOM:
                hint, ceiling = "Shorten it.", "error"
            elif by in existing.files:
                command = fixes.adopt() if home.has_source else fixes.INIT
                hint = Fix("Run {} to make one file of the two.", command)
            else:
                hint = f"Change {by or 'the setting'} if that is not meant."
            message = f"{adapter.title} does not get this file: {skip.cause.replace('{by}', by)}"
            yield Finding(_LOSSES[skip.reason], path, message, hint, ceiling=ceiling)

    def _doubled(self, adapter: Adapter) -> Iterator[Finding]:
        """As when a setting or an import names another agent's file, which has the same rules."""
        holders: dict[str, str] = {}
        for piece in self.load(adapter).pieces:
            if piece.role is not Role.INSTRUCTIONS or piece.scope is not Scope.USER:
                continue
            path = self.project.relative(piece.path)
            texts = [b.text for b in self.existing.document(path).blocks if b.kind == "rule"]
            for text in texts or [piece.text] * (len(piece.text) >= DOUBLE):
                if holders.setdefault(text, piece.path) != piece.path:
                    other = self.project.relative(holders[text])
                    message = f"{adapter.title} gets this file's text twice, also through {other}"
                    hint = "Remove the import or the setting that brings in one of them."
                    yield Finding("duplicated", path, message, hint)
                    break


class UserGuard(Guard):
    def _still_meant(
        self, piece: Piece, lost: frozenset[str], before: Load, adapter: Adapter, start: str
    ) -> frozenset[str]:
        """An agent that fell back on another's file was never meant to get that one's rules."""
        output = self._plan.outputs.get(self._after.relative(piece.path))
        blocks = output.blocks if output else ()
        theirs = (b.text for b in blocks if not (b.rule and b.rule.is_for(adapter.name)))
        meant = super()._still_meant(piece, lost, before, adapter, start)
        return meant.difference(*map(lines, theirs))

    def _finding(self, loss: Loss) -> Finding:
        amount = wording.size(loss.size)
        message = f"{loss.agent} would lose {amount} of this file{loss.sample}: {loss.cause}"
        existing = self._plan.layout.existing
        finding = Finding(loss.code, loss.path, message, blocks=True)
        if existing.is_elsewhere(loss.path):
            hint = "syncd leaves that file alone."
            return finding._replace(fix=hint, ceiling="warning", blocks=False)
        if loss.path not in existing.files:
            return finding._replace(fix="Move its text into a rule, or delete the file.")
        take_in, adopt = "Run {} to take its text into the source", fixes.adopt(loss.path)
        if existing.document(loss.path).marked:
            return finding._replace(
                fix=Fix(take_in + ", or discard it with {}.", adopt, fixes.FORCE)
            )
        return finding._replace(
            fix=Fix(take_in + ", or list it under `exclude` in {}.", adopt, CONFIG)
        )
