"""Judges one output against what the source gives now, block by block."""

from dataclasses import dataclass, field
from enum import Enum, auto

from syncd import fixes
from syncd.fixes import Fix
from syncd.model.findings import Finding
from syncd.model.output import Block, Output
from syncd.storage.foreign import Foreign
from syncd.storage.marked import Document, Marked, key, wanted_blocks
from syncd.text import diffs, markers

RENDER = fixes.RUN_RENDER
ADOPT = Fix("Run {} to keep it for every agent, or {} to discard it.", fixes.adopt(), fixes.FORCE)
IGNORED = Fix(
    "Git ignores this file, so it cannot be adopted. Make the change in the source, then run {}.",
    fixes.FORCE,
)


class State(Enum):
    FINE = auto()
    REFORMATTED = auto()  # A formatter has been over it, and the source has not changed since.
    STALE = auto()
    EDITED = auto()


def state(found: Marked, wanted: Block | None) -> State:
    if wanted and found.text == wanted.text:
        return State.FINE
    now = markers.checksum(found.text)
    if wanted and now != found.checksum:
        target = markers.checksum(wanted.text)
        if markers.same_gist(now, target):
            return State.REFORMATTED if found.checksum == target else State.FINE
    return State.STALE if markers.same_gist(now, found.checksum) else State.EDITED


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
    drift = Drift(found)
    targets = {key(block): block for block in wanted_blocks(wanted)} if wanted else {}
    blocks = {name: [Marked.of(block)] for name, block in targets.items()}
    unseen = dict(targets)
    leading: list[Marked] = []
    place = leading  # An edited block that the source no longer has stays after its neighbour.
    for block in found.blocks:
        target = unseen.pop(key(block), None)
        place = blocks[key(block)] if target else place
        verdict = state(block, target)
        if verdict is State.STALE and target and _was_passed_over(path, block, target):
            verdict = State.FINE
        if verdict is State.REFORMATTED and keep_format:
            place[0], drift.reformatted = block, True
        elif verdict is State.EDITED:
            drift.edits.append(_edited(path, block, target))
            if not discard:
                place[-1 if target else len(place) :] = [block]
        elif verdict is not State.FINE and wanted:
            drift.mended.append(_stale(path, block, target))
        if verdict is State.STALE and markers.checksum(block.text) != block.checksum:
            drift.restyled = True
    if found.marked:
        drift.mended += [_missing(path, block) for block in unseen.values()]
        drift.edits += [_loose(path, text, found) for text in found.loose]
    if found.flaw and wanted:
        drift.mended.append(Finding("stale", path, found.flaw, RENDER))
    run = [*leading, *(block for group in blocks.values() for block in group)]
    if not wanted and drift.edits and not discard:
        run = _with_front(run, found)
    drift.document = found._replace(blocks=tuple(run))
    if discard:
        drift.document = drift.document._replace(
            before=tuple(part for part in found.before if isinstance(part, Foreign)),
            after=tuple(part for part in found.after if isinstance(part, Foreign)),
        )
    return drift


def _was_passed_over(path: str, block: Marked, target: Block) -> bool:
    """Formatters go by the suffix, so they reformat a rule and not its copy in an `.mdc` file."""
    is_same = markers.is_sum_of(block.checksum, target.text)
    return is_same and block.kind == "rule" and not path.endswith(".md")


def _with_front(run: list[Marked], found: Document) -> list[Marked]:
    """What is held of an orphan keeps its scope, and still shows that it was an output."""
    front = [block for block in found.blocks[:1] if block.kind == "front" and block not in run]
    return front + run or [Marked.of(Block("part", "removed", ""))]


def describe(block: Block | Marked) -> str:
    if block.kind == "front":
        return "the front matter"
    return f"the generated {block.name}" if block.kind == "part" else f"the rule `{block.name}`"


def _edited(path: str, block: Marked, target: Block | None) -> Finding:
    message = f"{describe(block)} was edited here"
    if not target:
        message += ", and the source no longer puts it here"
    diff = diffs.short(target.text, block.text) if target else ""
    return Finding("edited", path, message, ADOPT, block.line, diff)


def _stale(path: str, block: Marked, target: Block | None) -> Finding:
    if not target:
        message = f"{describe(block)} no longer belongs here"
        return Finding("stale", path, message, RENDER, block.line)
    diff = diffs.short(block.text, target.text)
    return Finding("stale", path, f"{describe(block)} is out of date", RENDER, block.line, diff)


def _missing(path: str, block: Block) -> Finding:
    return Finding("missing", path, f"{describe(block)} is not in this file", RENDER)


def _loose(path: str, text: str, found: Document) -> Finding:
    side = "above" if text in found.before else "below"
    message = f"text was added {side} the generated rules"
    line = found.line_of(text)
    return Finding("edited", path, message, ADOPT, line, diffs.short("", text))
