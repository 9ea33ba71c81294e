"""Reads an output in which git left a conflict."""

from collections.abc import Callable, Set

from syncd.files.project import Project
from syncd.storage.marked import Document, Fault, Key, Marked, key, parse, parse_stored
from syncd.text import conflicts

IsGenerated = Callable[[Marked], bool]
LEFT_A_CONFLICT = "git left a merge conflict in it"

# Where the two sides are: in a merge under way, staged or not, or committed with its conflict.
_PARENTS = (
    (":2:", ":3:"),
    ("HEAD:", "MERGE_HEAD:"),
    ("HEAD:", "REBASE_HEAD:"),
    ("HEAD^:", "HEAD^2:"),
)


def settle(project: Project, path: str, whole: Document, text: str, had: IsGenerated) -> Document:
    """Return the side of `text` that holds all the handwritten text, or a document with a fault.

    `whole` is the text as it parses, and is returned if it has no conflict.
    """
    # An output's fences prove nothing: git may have put a conflict inside one.
    line = conflicts.first_marker(text, path in project.listing.unmerged)
    texts = conflicts.sides(text)
    if not line and texts[0] == text:
        return whole
    sides = [parse(side) for side in texts]
    if not line and not whole.fault and _written(whole, had) <= _written(sides[0], had):
        return whole  # The conflict markers are a rule's own example.
    parents = _parents(project, path)
    blocks = (block for each in sides + parents for block in each.blocks)
    generated = {line for block in filter(had, blocks) for line in _lines(block.text)}
    edits = _edits(parents, had)
    is_readable = not conflicts.first_marker(texts[0]) and not any(each.fault for each in sides)
    for side, other in (sides, sides[::-1]):
        holds_all = _written(other, had, generated) <= _written(side, had, generated)
        if edits is None or not is_readable or not holds_all:
            continue
        held = dict(edits)
        settled = [_settled(block, held.pop(key(block), None), generated) for block in side.blocks]
        return side._replace(blocks=(*settled, *held.values()), flaw=LEFT_A_CONFLICT)
    cause = "git left a merge conflict between handwritten texts"
    return Document(marked=True, fault=Fault(cause, line, "conflict-markers"))


def _parents(project: Project, path: str) -> list[Document]:
    blobs = project.git.blobs([f"{version}./{path}" for pair in _PARENTS for version in pair])
    for pair in zip(blobs[::2], blobs[1::2], strict=True):
        if all(pair):
            return [parse_stored(blob) for blob in pair if blob]
    return []


def _edits(parents: list[Document], had: IsGenerated) -> dict[Key, Marked] | None:
    """Return the blocks edited on either branch. None if one was edited differently on both."""
    edits: dict[Key, Marked] = {}
    for block in (block for each in parents for block in each.blocks if not had(block)):
        if edits.setdefault(key(block), block).text != block.text:
            return None
    return edits


def _settled(block: Marked, edit: Marked | None, generated: set[str]) -> Marked:
    """Return the edit that a branch made to the block, or the block as git has merged it."""
    typed = _lines(block.text) - generated
    if edit and typed <= _lines(edit.text):
        return edit
    return block._replace(checksum="", is_merged=not typed)


def _lines(text: str) -> set[str]:
    return set(filter(None, map(str.strip, text.split("\n"))))


def _written(document: Document, had: IsGenerated, generated: Set[str] = frozenset()) -> set[str]:
    """Return the lines that a person or another tool wrote."""
    inside = _lines("\n".join(block.text for block in document.blocks if not had(block)))
    outside = [*document.loose, *(block.text for block in document.foreign.values())]
    return inside - generated | _lines("\n".join(outside))
