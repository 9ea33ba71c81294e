"""Decides what becomes of a handwritten file with a run, and of a twin of a home."""

from syncd import fixes
from syncd.artefacts.instructions.step import Step
from syncd.files import paths
from syncd.files.tree import Content, Link
from syncd.fixes import RUN_RENDER, Fix
from syncd.layers import twin_history
from syncd.model.findings import Finding
from syncd.model.homes import Relation
from syncd.model.output import Output
from syncd.storage import blocks, drift, splicing
from syncd.storage.marked import Document
from syncd.text import conflicts, diffs, sums
from syncd.text.decoding import lenient
from syncd.text.lines import lines


class RunStep(Step):
    """Keeps the run in a handwritten file right. Nothing outside the run is touched."""

    def settle(self, fixed: bytes | None = None) -> None:
        found = self.layout.document(self.path)
        if found.marked and found.fault:
            return self._hold(found)
        if self.wanted and (not isinstance(self.now, bytes) or found.fault or b"\0" in self.now):
            message = "generated text belongs here, and syncd adds it only to a plain UTF-8 file"
            hint = "Save the text here, as UTF-8."
            return self.plan.unresolved.append(Finding("missing", self.path, message, hint))
        if not isinstance(self.now, bytes) or not (found.marked or self.wanted):
            return None
        judged = self._judged(found, self.wanted)
        self.plan.add_edits(judged.edits, self.discard, is_ignored=False)
        self.plan.reformatted |= judged.reformatted
        stored = self.layout.existing.document(self.path)
        if _spelling(stored) == _spelling(judged.document):
            return None
        mended = judged.mended
        if not found.marked:
            message = "the generated rules and pointers have not been added to this file"
            mended = [Finding("missing", self.path, message, RUN_RENDER)]
        elif not self.wanted and not judged.edits:
            message = "the source no longer gives the generated part of this file"
            mended = [Finding("stale", self.path, message, RUN_RENDER)]
        after = splicing.with_run(self.now, judged.document.blocks)
        is_handwritten = judged.restyled or (self.discard and bool(judged.edits))
        return self._write(after, mended, is_handwritten, (*judged.held, ""))

    def _judged(self, found: Document, wanted: Output | None) -> blocks.Drift:
        run, trail = found._replace(before=(), after=()), self.layout.trail(self.path)
        return blocks.judge(self.path, run, wanted, trail, self.discard, self.plan.keep_format)


class TwinStep(RunStep):
    """Keeps a copy of a home equal to it, unless that would lose what someone wrote in the copy."""

    def follow(self, data: bytes) -> None:
        """Plan the twin of a home that will hold `data`."""
        assert self.wanted
        if self._leads_home():
            return
        relation = self.layout.homes.relations.get(self.path)
        is_link = self.wanted.link and (
            relation is not Relation.TWIN or self.layout.config.twin == "link"
        )
        after: Content = self.link if is_link else data
        if not is_link:
            self.plan.copied[self.path] = self.shared
            self.plan.outputs[self.path] = self.wanted._replace(fixed=data, link=False)
        if not isinstance(self.now, bytes):
            return self._write(after, [self._absent()])
        if not is_link and _essence(self.now) == _essence(data):
            return None
        edits = [] if relation is Relation.SHIM else self._edits()
        self.plan.add_edits(edits, self.discard, is_ignored=self.path in self.plan.ignored)
        if edits and not self.discard:
            return None
        if relation is Relation.SHIM:
            message, diff = f"its import of {self.shared} does not work from every folder", ""
        elif is_link:
            message, diff = "this should be a link", ""
        else:
            message = f"this is behind {self.shared}"
            diff = diffs.short(lenient(self.now), lenient(data))
        stale = Finding("stale", self.path, message, RUN_RENDER, diff=diff)
        return self._write(after, [stale], bool(edits) or relation is Relation.SHIM)

    def remove(self) -> None:
        """Plan the end of a twin whose home is gone."""
        message = "the file that this repeats is gone"
        self._write(None, [Finding("orphaned", self.path, message, RUN_RENDER)], handwritten=True)

    def _leads_home(self) -> bool:
        """Whether it is a link, or the target's name, as a checkout without symlinks has it."""
        return isinstance(self.now, Link) or self.now == self.link.target.encode()

    def _edits(self) -> list[Finding]:
        """Return what a person has changed in the copy, and not in the home."""
        assert isinstance(self.now, bytes)
        existing, found = self.layout.existing, self.layout.document(self.path)
        if _essence(self.now) == _essence(self.project.read(self.shared) or b""):
            return []
        if self._is_merge_of_copies():
            return []
        if found.fault:
            return [self._obstruction(found)]
        edits = self._judged(found, self.wanted).edits
        text = splicing.outside_of(self.now)
        if twin_history.is_behind(existing, self.path, self.shared):
            return edits
        base = twin_history.base(existing, self.path, self.shared)
        diff = diffs.short(base or self.layout.homes.folders[self._folder].body, text)
        if base is None and not existing.earlier.is_complete:
            message = f"this differs from {self.shared}, and no history tells which was changed"
            return [*edits, Finding("edited", self.path, message, drift.UNTOLD, diff=diff)]
        if base is None and not found.marked:
            message = f"this repeats most of {self.shared}, and differs from it"
            hint = "Make the two the same, or list this under `own` in the config."
            return [*edits, Finding("edited", self.path, message, hint, diff=diff)]
        message = f"this copy of {self.shared} was edited"
        advice = "Run {} to take the edit there. If the two should differ, list this under `own`."
        return [
            *edits,
            Finding("edited", self.path, message, Fix(advice, fixes.adopt()), diff=diff),
        ]

    @property
    def _folder(self) -> str:
        return self.file.folder if self.file else paths.parent(self.path)

    def _is_merge_of_copies(self) -> bool:
        """Whether git left a conflict here, between nothing but lines that the home has had."""
        assert isinstance(self.now, bytes)
        text = lenient(self.now)
        if not conflicts.first_marker(text, self.path in self.project.listing.unmerged):
            return False
        versions = self.layout.existing.earlier.versions(self.shared)
        had = frozenset().union(*(lines(lenient(each)) for each in versions))
        return all(lines(side) <= had for side in conflicts.sides(text))


def _spelling(document: Document) -> object:
    return [(block.kind, block.name, block.text, block.checksum) for block in document.blocks]


def _essence(data: bytes) -> bytes:
    return sums.with_lf(data).removeprefix(b"\xef\xbb\xbf").strip()
