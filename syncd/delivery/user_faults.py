"""Text of the user-level files that an agent does not get, or gets twice."""

from collections.abc import Iterator

from syncd import fixes
from syncd.delivery.faults import DOUBLE, content_lines
from syncd.delivery.survey import Survey, arrived_lines
from syncd.fixes import Fix, Hint
from syncd.layers.home import Home
from syncd.model.adapter import Adapter
from syncd.model.findings import Finding, Severity
from syncd.model.loading import Reason, Role, Scope

_CODES = {Reason.HIDDEN: "hidden", Reason.SETTING: "hidden", Reason.NO_ROOM: "truncated"}


def findings(survey: Survey) -> Iterator[Finding]:
    for adapter in survey.adapters:
        yield from _skipped(survey, adapter)
        yield from _doubled(survey, adapter)


def _skipped(survey: Survey, adapter: Adapter) -> Iterator[Finding]:
    existing, home, load = survey.existing, survey.project, survey.load(adapter)
    assert isinstance(home, Home)
    own_files = {each.spelled for each in home.places if each.agent == adapter.name}
    for skip in load.skips:
        path, by = home.relative(skip.path), home.relative(skip.by) if skip.by else ""
        if skip.reason not in _CODES or skip.path not in own_files:
            continue
        if existing.is_elsewhere(path) or content_lines(home.text(path)) <= arrived_lines(load):
            continue
        ceiling: Severity = "error" if by in existing.files else "warning"
        hint: Hint
        if skip.reason is Reason.NO_ROOM:
            hint, ceiling = "Shorten it.", "error"
        elif by in existing.files:
            command = fixes.adopt() if home.has_source else fixes.INIT
            hint = Fix("Run {} to make one file of the two.", command)
        else:
            hint = f"Change {home.shown(by) or 'the setting'} if that is not meant."
        cause = skip.cause.replace("{by}", home.shown(by))
        message = f"{adapter.title} does not get this file: {cause}"
        yield Finding(_CODES[skip.reason], path, message, hint, ceiling=ceiling)


def _doubled(survey: Survey, adapter: Adapter) -> Iterator[Finding]:
    """Report text that arrives twice, as when a setting or import names another agent's file."""
    holders: dict[str, str] = {}
    for piece in survey.load(adapter).pieces:
        if piece.role is not Role.INSTRUCTIONS or piece.scope is not Scope.USER:
            continue
        path = survey.project.relative(piece.path)
        texts = [b.text for b in survey.existing.document(path).blocks if b.kind == "rule"]
        if not texts and len(piece.text) >= DOUBLE:
            texts = [piece.text]
        for text in texts:
            if holders.setdefault(text, piece.path) != piece.path:
                other = survey.project.shown(survey.project.relative(holders[text]))
                message = f"{adapter.title} gets this file's text twice, also through {other}"
                hint = "Remove the import or the setting that brings in one of them."
                yield Finding("duplicated", path, message, hint)
                break
