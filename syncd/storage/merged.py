"""Reads an output in which git left a conflict."""

from syncd.files.project import Project
from syncd.storage.marked import Document, Fault, Key, Marked, key, parse, parse_stored
from syncd.text import conflicts, markers

# Where the two sides are: in a merge under way, staged or not, or committed with its conflict.
_PARENTS = (
    (":2:", ":3:"),
    ("HEAD:", "MERGE_HEAD:"),
    ("HEAD:", "REBASE_HEAD:"),
    ("HEAD^:", "HEAD^2:"),
)
_NO_BASE = "0" * 12


def settle(project: Project, path: str, text: str, line: int | None) -> Document | None:
    """Return the side that holds all the handwritten text, with its generated blocks marked.

    None if the conflict markers are a rule's own example.
    """
    texts = conflicts.sides(text)
    sides, whole = [parse(side) for side in texts], parse(text)
    if not line and not whole.fault and _written(whole, set()) <= _written(sides[0], set()):
        return None
    parents = _parents(project, path)
    intact = (block for each in sides + parents for block in each.blocks if block.intact)
    generated = {line for block in intact for line in _lines(block.text)}
    edits = _edits(parents)
    is_readable = not conflicts.first_marker(texts[0]) and not any(each.fault for each in sides)
    for side, other in (sides, sides[::-1]):
        holds_all = _written(other, generated) <= _written(side, generated)
        if edits is None or not is_readable or not holds_all:
            continue
        theirs, held = {key(block): block for block in other.blocks}, dict(edits)
        blocks = [
            _settled(block, theirs.get(key(block)), held.pop(key(block), None), generated)
            for block in side.blocks
        ]
        flaw = "git left a merge conflict in it"
        return side._replace(blocks=(*blocks, *held.values()), flaw=flaw)
    cause = "git left a merge conflict between handwritten texts"
    return Document(marked=True, fault=Fault(cause, line, "conflict-markers"))


def _parents(project: Project, path: str) -> list[Document]:
    blobs = project.git.blobs([f"{version}./{path}" for pair in _PARENTS for version in pair])
    for pair in zip(blobs[::2], blobs[1::2], strict=True):
        if all(pair):
            return [parse_stored(blob) for blob in pair if blob]
    return []


def _edits(parents: list[Document]) -> dict[Key, Marked] | None:
    """Return the blocks edited on either branch. None if one was edited differently on both."""
    edits: dict[Key, Marked] = {}
    for block in (block for each in parents for block in each.blocks if not block.intact):
        if edits.setdefault(key(block), block).text != block.text:
            return None
    return edits


def _settled(block: Marked, other: Marked | None, edit: Marked | None, ours: set[str]) -> Marked:
    """Return the block with its true checksum, since git merges a marker apart from its text.

    An edit keeps the one it began with, or the other branch's additions would pass for deleted.
    """
    typed = _lines(block.text) - ours
    if edit and typed <= _lines(edit.text):
        return edit
    if not typed:
        return block._replace(checksum=markers.checksum(block.text))
    undisputed = other and (other.text, other.checksum) == (block.text, block.checksum)
    return block if undisputed else block._replace(checksum=_NO_BASE)


def _lines(text: str) -> set[str]:
    return set(filter(None, map(str.strip, text.split("\n"))))


def _written(document: Document, generated: set[str]) -> set[str]:
    """Return the lines that a person or another tool wrote."""
    inside = _lines("\n".join(block.text for block in document.blocks if not block.intact))
    outside = [*document.loose, *(block.text for block in document.foreign.values())]
    return inside - generated | _lines("\n".join(outside))
