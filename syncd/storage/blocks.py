"""Marked blocks as parts: what drift there is in one instruction file, and what it becomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from syncd import fixes
from syncd.fixes import Fix
from syncd.model.findings import Finding
from syncd.model.output import Block, Output
from syncd.storage.drift import ADOPT, State, Storage
from syncd.storage.foreign import Foreign
from syncd.storage.marked import Document, Key, Marked, key, label, wanted_blocks
from syncd.text import diffs

ORDER = "order"  # What the history calls the order of a file's blocks, when that is held.


class Past(Protocol):
    """What the source has given one file before."""

    def state(self, found: Marked, wanted: Block | None) -> State: ...

    def absence(self, wanted: Block) -> State: ...

    def is_exact(self, found: Marked) -> bool:
        """Whether the source has given this very text."""

    def has_had_order(self, order: Sequence[Key], wanted: Output) -> bool: ...


class Blocks(Storage[Key, Marked, Block]):
    missing = "missing", "{} is not in this file"
    unwanted = "stale", "{} no longer belongs here"

    def __init__(self, path: str, past: Past) -> None:
        self._path, self._past = path, past

    def state(self, key: Key, found: Marked, wanted: Block | None) -> State:
        return self._past.state(found, wanted)

    def absence(self, key: Key, wanted: Block) -> State:
        return self._past.absence(wanted)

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
    held: list[str] = field(default_factory=list)  # The labels of what keeps a person's change.
    reformatted: bool = False
    # It replaces a block that differed from what syncd wrote, if only in form.
    restyled: bool = False


def judge(
    path: str, found: Document, wanted: Output | None, past: Past, discard: bool, keep_format: bool
) -> Drift:
    """Judge a file's blocks. Edits stay in the resulting document, unless `discard`."""
    drift, storage = Drift(found), Blocks(path, past)
    targets = {key(block): block for block in wanted_blocks(wanted)} if wanted else {}
    blocks = {name: [Marked.of(block)] for name, block in targets.items()}
    leading: list[Marked] = []
    place = leading  # An edited block that the source no longer has stays after its neighbour.
    parts = ((key(each), each) for each in found.blocks)
    for verdict in storage.judge(parts, targets) if found.marked else ():
        block, state = verdict.found, verdict.state
        place = blocks[verdict.key] if verdict.wanted else place
        if state.is_held:
            drift.edits.append(storage.finding(verdict))
            if not discard:
                drift.held.append(label(verdict.key))
                place[:] = [*([] if verdict.wanted else place), *([block] if block else [])]
        elif block and state is State.REFORMATTED and keep_format:
            place[0], drift.reformatted = block._replace(checksum=""), True
        elif state is not State.FINE and wanted:
            drift.mended.append(storage.finding(verdict))
        if block and block.kind == "rule" and state is State.STALE and not past.is_exact(block):
            drift.restyled = True
    if wanted and (reordering := reordered(path, found, wanted, past)):
        drift.edits.append(reordering)
        if not discard:
            drift.held.append(ORDER)
            blocks = _in_order_of(found, blocks)
    if found.marked:
        drift.edits += [_loose(path, text, found) for text in found.loose]
    if found.flaw and wanted:
        drift.mended.append(Finding("stale", path, found.flaw, fixes.RUN_RENDER))
    run = [*leading, *(block for group in blocks.values() for block in group)]
    if drift.edits and not discard and not (wanted and run):
        run = _with_front(run, found)
    if discard:
        before = tuple(part for part in found.before if isinstance(part, Foreign))
        after = tuple(part for part in found.after if isinstance(part, Foreign))
        found = found._replace(before=before, after=after)
    drift.document = found._replace(blocks=tuple(run), records={})
    return drift


def reordered(path: str, found: Document, wanted: Output, past: Past) -> Finding | None:
    """Return the finding, if a person has moved blocks."""
    targets = {key(block): block for block in wanted.blocks}
    there = {key(block): block for block in found.blocks if key(block) in targets}
    order, expected = list(there), [name for name in targets if name in there]
    if order == expected or past.has_had_order(order, wanted):
        return None
    early, late = next(pair for pair in zip(order, expected, strict=True) if pair[0] != pair[1])
    if early[0] == late[0] == "rule":
        message = f"the rule `{early[1]}` was moved above `{late[1]}` here"
        how = "Rules stand in the order of their files' names. To keep this order, rename the "
        how += "files to sort that way"
    else:
        message, how = "a generated part was moved here", "Its place is fixed, so move it back"
    hint = Fix(how + ". To discard it, run {}.", fixes.adopt(path, keep="source"))
    return Finding("edited", path, message, hint, there[early].line)


def _in_order_of(found: Document, blocks: Mapping[Key, list[Marked]]) -> dict[Key, list[Marked]]:
    """Return the blocks in the file's own order. A new one follows the one that it should."""
    places = {key(block): place for place, block in enumerate(found.blocks)}
    ranks, rank = {}, -1
    for name in blocks:
        ranks[name] = rank = places.get(name, rank)
    return {name: blocks[name] for name in sorted(blocks, key=ranks.__getitem__)}


def _with_front(run: list[Marked], found: Document) -> list[Marked]:
    """Return what is held of an orphan, with its scope and a sign that it was an output."""
    front = [block for block in found.blocks[:1] if block.kind == "front" and block not in run]
    return front + run or [Marked.of(Block("part", "removed", ""))]


def _loose(path: str, text: str, found: Document) -> Finding:
    side = "above" if text in found.before else "below"
    message = f"text was added {side} the generated rules"
    return Finding("edited", path, message, ADOPT, found.line_of(text), diffs.short("", text))
