"""Marked blocks as parts: what drift there is in one instruction file, and what it becomes."""

from dataclasses import dataclass, field

from syncd import fixes
from syncd.model.findings import Finding
from syncd.model.output import Block, Output
from syncd.storage.drift import ADOPT, State, Storage
from syncd.storage.foreign import Foreign
from syncd.storage.marked import Document, Key, Marked, key, wanted_blocks
from syncd.text import diffs, markers


def state(found: Marked, wanted: Block | None) -> State:
    if wanted and found.text == wanted.text:
        return State.FINE
    now = markers.checksum(found.text)
    if wanted and now != found.checksum:
        target = markers.checksum(wanted.text)
        if markers.same_gist(now, target):
            return State.REFORMATTED if found.checksum == target else State.FINE
    return State.STALE if markers.same_gist(now, found.checksum) else State.EDITED


class Blocks(Storage[Key, Marked, Block]):
    missing = "missing", "{} is not in this file"
    unwanted = "stale", "{} no longer belongs here"

    def __init__(self, path: str) -> None:
        self._path = path

    def state(self, key: Key, found: Marked, wanted: Block | None) -> State:
        verdict = state(found, wanted)
        # Formatters go by the suffix, so they reformat a rule and not its copy in an `.mdc` file.
        if verdict is State.STALE and wanted and not self._path.endswith(".md"):
            is_same = found.kind == "rule" and markers.is_sum_of(found.checksum, wanted.text)
            return State.FINE if is_same else verdict
        return verdict

    def place(self, key: Key, found: Marked | None) -> tuple[str, int | None, str]:
        kind, name = key
        names = {"front": "the front matter", "part": f"the generated {name}"}
        return self._path, found.line if found else None, names.get(kind, f"the rule `{name}`")

    def texts(self, found: Marked, wanted: Block) -> tuple[str, str]:
        return found.text, wanted.text

    def unwanted_edit(self, key: Key) -> str:
        return "{} was edited here, and the source no longer puts it here"


@dataclass
class Drift:
    document: Document  # As it will be.
    mended: list[Finding] = field(default_factory=list)  # What the write puts right.
    edits: list[Finding] = field(default_factory=list)  # What is held, or discarded.
    reformatted: bool = False
    # It replaces a block that differed from what syncd wrote, if only in form.
    restyled: bool = False


def judge(
    path: str, found: Document, wanted: Output | None, discard: bool, keep_format: bool
) -> Drift:
    """Judge a file's blocks. Edits stay in the resulting document, unless `discard`."""
    drift, storage = Drift(found), Blocks(path)
    targets = {key(block): block for block in wanted_blocks(wanted)} if wanted else {}
    blocks = {name: [Marked.of(block)] for name, block in targets.items()}
    leading: list[Marked] = []
    place = leading  # An edited block that the source no longer has stays after its neighbour.
    for verdict in storage.judge(((key(each), each) for each in found.blocks), targets):
        if (block := verdict.found) is None:
            if found.marked:
                drift.mended.append(storage.finding(verdict))
            continue
        place = blocks[verdict.key] if verdict.wanted else place
        if verdict.state is State.REFORMATTED and keep_format:
            place[0], drift.reformatted = block, True
        elif verdict.state is State.EDITED:
            drift.edits.append(storage.finding(verdict))
            if not discard and verdict.wanted:
                place[-1] = block
            elif not discard:
                place.append(block)
        elif verdict.state is not State.FINE and wanted:
            drift.mended.append(storage.finding(verdict))
        if verdict.state is State.STALE and markers.checksum(block.text) != block.checksum:
            drift.restyled = True
    if found.marked:
        drift.edits += [_loose(path, text, found) for text in found.loose]
    if found.flaw and wanted:
        drift.mended.append(Finding("stale", path, found.flaw, fixes.RUN_RENDER))
    run = [*leading, *(block for group in blocks.values() for block in group)]
    if not wanted and drift.edits and not discard:
        run = _with_front(run, found)
    if discard:
        before = tuple(part for part in found.before if isinstance(part, Foreign))
        after = tuple(part for part in found.after if isinstance(part, Foreign))
        found = found._replace(before=before, after=after)
    drift.document = found._replace(blocks=tuple(run))
    return drift


def _with_front(run: list[Marked], found: Document) -> list[Marked]:
    """Return what is held of an orphan, with its scope and a sign that it was an output."""
    front = [block for block in found.blocks[:1] if block.kind == "front" and block not in run]
    return front + run or [Marked.of(Block("part", "removed", ""))]


def _loose(path: str, text: str, found: Document) -> Finding:
    side = "above" if text in found.before else "below"
    message = f"text was added {side} the generated rules"
    return Finding("edited", path, message, ADOPT, found.line_of(text), diffs.short("", text))
