"""Text that an agent does not get, gets in part, or gets twice, as the loader models predict.

One cause is one finding, however many start folders show it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from syncd import wording
from syncd.agents.adapter import Adapter
from syncd.agents.inventory import classify, misnamed_files
from syncd.agents.loading import Load, Reason, Role, Skip
from syncd.agents.survey import Survey, arrived, lines
from syncd.files import paths
from syncd.findings import Finding, Severity
from syncd.outputs.existing import Existing
from syncd.outputs.model import SHARED, Output
from syncd.text import diffs, front_matter, markdown

_LOSSES = {
    Reason.HIDDEN: "hidden",
    Reason.OUTSIDE: "hidden",
    Reason.SETTING: "hidden",
    Reason.NAME: "hidden",
    Reason.NO_ROOM: "truncated",
}
_COMMENT = re.compile(r"^ {0,3}<!--.*?-->", re.DOTALL | re.MULTILINE)
_IMPORT_LINE = re.compile(r"@\S+")
DOUBLE = 40  # Bytes. Less is a shared heading or a stock phrase.


@dataclass(frozen=True)
class Fault:
    code: str
    agent: Adapter
    start: str
    path: str
    size: int
    cause: str = ""
    by: str = ""
    reason: Reason | None = None
    line: int | None = None


def faults(survey: Survey, existing: Existing, outputs: Mapping[str, Output]) -> Iterator[Fault]:
    return survey.faults(_Reader(survey, existing, outputs).faults)


class _Reader:
    def __init__(self, survey: Survey, existing: Existing, outputs: Mapping[str, Output]) -> None:
        self._survey, self._existing, self._outputs = survey, existing, outputs
        self._project = survey.project

    def faults(self, adapter: Adapter, start: str) -> Iterator[Fault]:
        if start and self._existing.is_elsewhere(paths.join(start, SHARED)):
            return
        load, relative = self._survey.load(adapter, start), self._project.relative
        skips = [each for each in load.skips if each.reason in _LOSSES]
        skips = [each for each in skips if self._is_meant(each, adapter)]
        have = self._covered(load) if skips else frozenset()
        for skip in skips:
            path, by = relative(skip.path), relative(skip.by) if skip.by else ""
            said = spoken(self._project.text(path))
            if lost := said - have:
                code = _LOSSES[skip.reason]
                if code == "hidden" and self._is_copy(skip, said, lost):
                    code = "diverged"
                size = len(self._project.text(path).encode()) if lost == said else _size(lost)
                yield Fault(code, adapter, start, path, size, skip.cause, by, skip.reason)
        for piece in load.pieces:
            if (cut := piece.cut) and not cut.announced and piece.role is Role.INSTRUCTIONS:
                path = relative(piece.path)
                if not self._existing.is_elsewhere(path):
                    yield Fault(
                        "truncated", adapter, start, path, cut.lost, cut.cause, line=cut.line
                    )
        yield from self._doubles(adapter, start, load)

    def _is_meant(self, skip: Skip, adapter: Adapter) -> bool:
        """Whether whoever wrote the file would expect this agent to get it."""
        path = self._project.relative(skip.path)
        if paths.escapes(self._project.real(path)) or self._existing.is_elsewhere(path):
            return False
        file = classify(path)
        if skip.reason is Reason.NAME:
            return path in self._misnamed
        if not file and skip.reason is Reason.SETTING:
            return False
        if not file or file.agent in (None, adapter.name):
            output = self._outputs.get(self._project.relative(skip.by or ""))
            # An import in a rule is a fault of that rule, and is reported there.
            return skip.reason is not Reason.OUTSIDE or not output
        if skip.reason is Reason.SETTING:
            return False
        has_shared = self._project.kind(paths.join(file.folder, SHARED))
        return not has_shared and file.slot.twin

    @cached_property
    def _misnamed(self) -> set[str]:
        return {file.path for file in misnamed_files(self._project)}

    def _is_copy(self, skip: Skip, said: frozenset[str], lost: frozenset[str]) -> bool:
        """Whether the file that hides it stands beside it, and has most of its text."""
        beside = paths.parent(skip.by or "") == paths.parent(skip.path)
        by = classify(self._project.relative(skip.by or ""))
        is_twin = bool(by and by.slot.twin)
        return skip.reason is Reason.HIDDEN and beside and is_twin and len(lost) * 2 <= len(said)

    def _covered(self, load: Load) -> frozenset[str]:
        outputs = (self._outputs.get(self._project.relative(each.path)) for each in load.pieces)
        return arrived(load).union(*(lines(each.left_out) for each in outputs if each))

    def _doubles(self, adapter: Adapter, start: str, load: Load) -> Iterator[Fault]:
        first: dict[frozenset[str], str] = {}
        for piece in load.pieces:
            if piece.role is not Role.INSTRUCTIONS or _size(said := lines(piece.text)) < DOUBLE:
                continue
            path = self._project.relative(piece.path)
            if said in first and not self._existing.is_elsewhere(path):
                by = self._project.relative(piece.importer) if piece.importer else first[said]
                if _are_one(path, first[said]) or piece.importer:
                    yield Fault("duplicated", adapter, start, path, _size(said), by=by)
            first.setdefault(said, path)


def _are_one(path: str, other: str) -> bool:
    """Sibling packages may well say the same. Two files for one folder need not."""
    one, two = classify(path), classify(other)
    return not one or not two or paths.is_within(one.folder, two.folder)


def spoken(text: str) -> frozenset[str]:
    """The lines that every agent would pass on: no front matter, comments or bare imports."""
    body = _COMMENT.sub("", front_matter.split(text.lstrip("\ufeff")).body)
    return frozenset(line for line in lines(body) if not _IMPORT_LINE.fullmatch(line))


def _size(said: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in said)


def findings(survey: Survey, existing: Existing, outputs: Mapping[str, Output]) -> list[Finding]:
    causes: dict[object, list[Fault]] = defaultdict(list)
    for fault in faults(survey, existing, outputs):
        causes[_cause(fault, outputs)].append(fault)
    writer = _Writer(survey, existing, outputs)
    return [getattr(writer, group[0].code)(group) for group in causes.values()]


def _cause(fault: Fault, outputs: Mapping[str, Output]) -> object:
    if fault.code == "duplicated":
        return fault.code, fault.agent.name, fault.path in outputs, paths.name(fault.path)
    if fault.code == "hidden" and fault.reason is Reason.OUTSIDE:
        return fault.code, fault.agent.name, fault.reason
    if fault.code == "hidden" and fault.by:
        return fault.code, fault.agent.name, fault.by
    return fault.code, fault.agent.name, fault.path


class _Writer:
    """Words one cause, with a method for each code."""

    def __init__(self, survey: Survey, existing: Existing, outputs: Mapping[str, Output]) -> None:
        self._project, self._existing, self._outputs = survey.project, existing, outputs

    def hidden(self, group: list[Fault]) -> Finding:
        first = min(group, key=lambda fault: (fault.path.count("/"), len(fault.start)))
        sizes = {fault.path: fault.size for fault in group}
        others = [path for path in sizes if path != first.path]
        also = f", nor {wording.listing(others, 3)}" if others else ""
        cause = first.cause.replace("{by}", first.by)
        amount = wording.size(sum(sizes.values()))
        message = f"{_who(group)} does not get this file{also} ({amount}): {cause}"
        hint, top, lost = self._cure(first), self._top(group), sum(sizes.values())
        return Finding("hidden", first.path, message, hint, ceiling=top, lost=lost)

    def truncated(self, group: list[Fault]) -> Finding:
        worst = max(group, key=lambda fault: (fault.size, -len(fault.start)))
        chunks = markdown.chunks(self._project.text(worst.path))
        titles = [c.title for c in chunks if c.level and c.line + 1 >= (worst.line or 1)]
        sections = f" ({wording.listing(titles)})" if titles else ""
        what = f"the last {wording.size(worst.size)}" if worst.line else "all"
        cause = worst.cause.replace("{by}", worst.by)
        message = f"{_who(group)} loses {what} of this file{sections}: {cause}"
        hint = f"Shorten the files on the way to it, or {self._take_in()} and syncd fits them."
        top, lost = self._top(group), worst.size
        return Finding("truncated", worst.path, message, hint, worst.line, ceiling=top, lost=lost)

    def diverged(self, group: list[Fault]) -> Finding:
        first = group[0]
        diff = diffs.short(self._project.text(first.path), self._project.text(first.by))
        message = f"{first.agent.title} reads this instead of {first.path}, and the two differ"
        hint = f"Make them the same, or {self._take_in()}."
        return Finding("diverged", first.by, message, hint, diff=diff)

    def duplicated(self, group: list[Fault]) -> Finding:
        first, sizes = group[0], {fault.path: fault.size for fault in group}
        also = f", and that of {wording.count(len(sizes) - 1, 'other')}," if len(sizes) > 1 else ""
        amount = wording.size(sum(sizes.values()))
        message = f"{first.agent.title} gets this file's text{also} twice ({amount})"
        message += f", also through {first.by}"
        if first.path in self._outputs and first.by in self._outputs:
            linked = self._existing.config.twin == "link"
            hint = "" if linked else 'Set twin = "link" if no one on the team uses Windows.'
            return Finding("duplicated", first.path, message, hint, ceiling="note")
        return Finding("duplicated", first.path, message, f"Keep one, or {self._take_in()}.")

    def _take_in(self) -> str:
        return "run `syncd adopt`" if self._project.has_source else "run `syncd init`"

    def _cure(self, fault: Fault) -> str:
        if fault.reason is Reason.NAME:
            return f"Rename it, or {self._take_in()}."
        if fault.reason is Reason.SETTING:
            return f"Change {fault.by or 'the setting'} if that is not meant."
        if fault.by and not self._existing.is_the_teams(fault.by) and self._project.has_source:
            return f"Move the text of {fault.by} to where it adds to the team's, or delete it."
        return f"Put the text itself where the agent reads it: {self._take_in()}."

    def _top(self, group: list[Fault]) -> Severity:
        """A fault in, or caused by, a file that is not the team's is only a warning."""

        def is_the_teams(path: str) -> bool:
            return not path or path in self._outputs or self._existing.is_the_teams(path)

        shared = any(is_the_teams(fault.path) and is_the_teams(fault.by) for fault in group)
        return "error" if shared else "warning"


def _who(group: list[Fault]) -> str:
    starts = sorted({fault.start for fault in group}, key=lambda start: (len(start), start))
    if not starts[0]:
        return group[0].agent.title
    return f"{group[0].agent.title}, started in {wording.listing(starts, 3)},"
