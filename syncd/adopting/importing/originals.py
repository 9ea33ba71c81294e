"""Reads a handwritten instruction file, and says what is left of it once its text has moved."""

from itertools import pairwise
from typing import NamedTuple

from syncd.errors import Refusal
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.tree import Kind, Link
from syncd.layers.existing import Existing
from syncd.layers.inventory import InstructionFile, classify
from syncd.storage import foreign
from syncd.storage.marked import Document
from syncd.text import conflicts, markdown, references
from syncd.text.decoding import decode


class Original(NamedTuple):
    file: InstructionFile
    text: str  # Without other tools' blocks.
    base: str  # The folder that its links start from.
    clearing: Change
    include: str = ""  # The document that the file is a link to.
    same_as: str = ""  # The instruction file that it is a link to.


def read(existing: Existing, file: InstructionFile) -> Original | None:
    """Read the file. Return None for a link to something that is not the team's."""
    project, path = existing.project, file.path
    now, real = project.content(path), project.real(path)
    target = now.decode(errors="replace") if isinstance(now, bytes) and len(now) < 200 else ""
    stand_in = paths.resolve(paths.parent(path), target)
    if stand_in != path and classify(stand_in) and stand_in in project.files:
        return Original(file, "", "", Change(path, now, None), same_as=stand_in)
    if not isinstance(now, Link):
        text, left = _text(existing, path)
        return Original(file, text, paths.parent(path), Change(path, now, left, handwritten=True))
    if project.kind(real) is not Kind.FILE or real not in project.files:
        return None
    clearing = Change(path, now, None)
    if other := existing.files.get(real):
        if not file.slot.suffix and paths.is_within(file.folder, other.folder):
            return Original(file, "", "", clearing, same_as=real)
    elif not file.slot.suffix and project.is_shared(real):
        return Original(file, "", "", clearing, include=real)
    return Original(file, _text(existing, real)[0], paths.parent(real), clearing)


def _text(existing: Existing, path: str) -> tuple[str, bytes | None]:
    """Return the person's text, and the file with only other tools' blocks."""
    project = existing.project
    whole = decode(project.read(path) or b"", path)
    if line := conflicts.first_marker(whole, path in project.listing.unmerged):
        raise Refusal("this file has merge-conflict markers", "Resolve the conflict.", path, line)
    document = existing.document(path)
    if document.fault:
        raise Refusal(document.fault.cause, "Mend the markers.", path, document.fault.line)
    document = document if document.marked else _with_dependants_as_text(document)
    return _own_text(document), document.foreign_only


def _with_dependants_as_text(document: Document) -> Document:
    """Turn into text each tool's block that only fills in under a heading or a lead-in."""
    parts = list(document.before)
    for place, (above, part) in enumerate(pairwise(document.before), 1):
        if isinstance(above, str) and isinstance(part, foreign.Foreign):
            last = markdown.chunks(above)[-1]
            announced = last.level > 1 or last.text.rstrip().endswith(":")
            if announced and not _has_own_heading(part.text):
                parts[place] = part.text
    return document._replace(before=tuple(parts))


def _has_own_heading(block: str) -> bool:
    """Whether a heading is the first thing below the block's marker, comments aside."""
    rows = (row.strip() for row in block.split("\n")[1:])
    return next((row for row in rows if row and not row.startswith("<!--")), "").startswith("#")


def _own_text(document: Document) -> str:
    """Return the person's text. An output whose source is gone has its rules, and any edits."""
    front = [block.text for block in document.blocks if block.kind == "front"]
    blocks = [b.text for b in document.blocks if b.kind == "rule" or not b.is_boilerplate]
    before = [part for part in document.before if isinstance(part, str)]
    after = [part for part in document.after if isinstance(part, str)]
    return "\n\n".join([*front, *before, *(b for b in blocks if b not in front), *after])


def moved(existing: Existing, text: str, old: str, new: str) -> str:
    """Respell the paths in `text` for the folder `new`, except those that work only from there."""

    def exists(path: str) -> bool:
        return existing.project.kind(path) is not None

    def meant_from_old(reference: references.Reference) -> bool:
        return exists(reference.target(old)) or reference.spelling.startswith("../")

    return references.rebase(text, old, new, exists, meant_from_old)
