"""Reads a handwritten instruction file, and says what is left of it once its text has moved."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from syncd.adapters import ADAPTERS
from syncd.errors import Refusal
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import CONFIG
from syncd.files.tree import Kind, Link
from syncd.layers.existing import Existing
from syncd.layers.inventory import InstructionFile, classify
from syncd.model.output import SHARED
from syncd.storage.foreign import Foreign, Segment
from syncd.storage.marked import Document
from syncd.text import conflicts, front_matter, markdown, references
from syncd.text.decoding import decode


class Original(NamedTuple):
    file: InstructionFile
    text: str  # Without other tools' blocks.
    base: str  # The folder that its links start from.
    clearing: Change
    include: str = ""  # The document that the file is a link to.
    same_as: str = ""  # The instruction file that it is a link to.
    obstacle: str = ""  # Why its text cannot move as it stands.
    pointers: tuple[str, ...] = ()  # The lines of an index that `eject` left in it.
    former_rules: tuple[tuple[str, str], ...] = ()  # The name and text of each, before `eject`.
    is_generated: bool = False  # An output, of which `text` is what people added.


def precedence(original: Original) -> tuple[int, int]:
    """Return its place among a folder's files: the shared ones, then each agent's."""
    file = original.file
    if not file.agent or file.slot.common:
        return -1, file.slot.path != SHARED
    return list(ADAPTERS).index(file.agent), ADAPTERS[file.agent].slots.index(file.slot)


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
        obstacle = "" if file.slot.suffix else _obstacle(existing.document(path))
        head = "" if file.slot.suffix or existing.is_user_wide else front_matter.split(text).head
        if head:
            text = markdown.trim(text[len(head) :])
        if head and file.slot.path == SHARED:
            left = f"{head.strip()}\n".encode() + (b"\n" + left if left else b"")
        elif head and not project.text(paths.join(file.folder, SHARED)).startswith(head):
            obstacle = "it has front matter, which must stay on top"
        clearing = Change(path, now, left, handwritten=True)
        return Original(file, text, paths.parent(path), clearing, obstacle=obstacle)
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
    if document.marked and project.kind(CONFIG) and project.has_source:  # The source has the run.
        return "\n\n".join(document.loose), document.foreign_only
    document = document if document.marked else _with_dependants_as_text(document)
    return _own_text(document), document.foreign_only


def _obstacle(document: Document) -> str:
    for parts in (document.before, document.after):
        for block in _dependants(parts):
            return f"the block `{block.name}` of another tool belongs to the text above it"
    return ""


def _with_dependants_as_text(document: Document) -> Document:
    dependants = set(_dependants(document.before))
    parts = (p.text if isinstance(p, Foreign) and p in dependants else p for p in document.before)
    return document._replace(before=tuple(parts))


def _dependants(parts: Sequence[Segment]) -> Iterator[Foreign]:
    """Yield each tool's block that only fills in under a heading, a lead-in or a list."""
    for above, part in pairwise(parts):
        if isinstance(above, str) and isinstance(part, Foreign):
            last, first = markdown.chunks(above)[-1], _first_row(part.text)
            level = len(first) - len(first.lstrip("#"))
            is_announced = last.level > 1 or last.text.rstrip().endswith(":")
            if (is_announced and (not level or 0 < last.level < level)) or (
                last.tag == "Item" and first.startswith(("- ", "* "))
            ):
                yield part


def _first_row(block: str) -> str:
    """Return the first thing below the block's marker, comments aside."""
    rows = (row.strip() for row in block.split("\n")[1:])
    return next((row for row in rows if row and not row.startswith("<!--")), "")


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
