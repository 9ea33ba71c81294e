"""Reads an output in which git left a conflict."""

from dataclasses import replace

from syncd.files.project import Project
from syncd.outputs.document import Document, Fault, Marked, parse
from syncd.text import conflicts, markers

# Where the two sides come from: a merge under way, or one that was committed with its conflict.
_VERSIONS = (":1:", ":2:", ":3:", "HEAD:", "HEAD^:", "HEAD^2:", "MERGE_HEAD:", "REBASE_HEAD:")


def settle(project: Project, path: str, text: str, line: int | None) -> Document | None:
    """The side that holds all the handwritten text, with its generated blocks marked as such.

    None if the conflict markers are a rule's own example.
    """
    texts = conflicts.sides(text)
    sides = [parse(side) for side in texts]
    if (
        not line
        and _written(parse(text), set()) <= _written(sides[0], set())
        and (not parse(text).fault)
    ):
        return None
    blobs = project.git.blobs([f"{version}./{path}" for version in _VERSIONS])
    past = [parse(blob.decode(errors="replace").replace("\r\n", "\n")) for blob in blobs if blob]
    intact = (block for each in sides + past for block in each.blocks if block.intact)
    generated = {line for block in intact for line in _lines(block.text)}
    for side, other in (sides, sides[::-1]):
        whole = not side.fault and not other.fault and not conflicts.first_marker(texts[0])
        if whole and _written(other, generated) <= _written(side, generated):
            blocks = tuple(_forgiven(block, generated) for block in side.blocks)
            return replace(side, blocks=blocks, flaw="git left a merge conflict in it")
    cause = "git left a merge conflict between handwritten texts"
    return Document(marked=True, fault=Fault(cause, line, "conflict-markers"))


def _lines(text: str) -> set[str]:
    return set(filter(None, map(str.strip, text.split("\n"))))


def _written(document: Document, generated: set[str]) -> set[str]:
    """The lines that a person or another tool wrote."""
    inside = _lines("\n".join(block.text for block in document.blocks if not block.intact))
    outside = [*document.loose, *(block.text for block in document.foreign.values())]
    return inside - generated | _lines("\n".join(outside))


def _forgiven(block: Marked, generated: set[str]) -> Marked:
    if _lines(block.text) <= generated:
        return replace(block, checksum=markers.checksum(block.text))
    return block
