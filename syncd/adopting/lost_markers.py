"""Finds rules whose marker was deleted, so that their text now ends the block above."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain, pairwise

from syncd.artefacts.trail import Trail
from syncd.model.output import Block
from syncd.storage.marked import Document, Marked, key
from syncd.text import formatting, markdown

ALIKE = 0.7  # How close a line must be to a rule's first, to count as that line after an edit.
# Comparing lines is costly, so only the starts of the first few new paragraphs are compared.
MOST_OPENINGS, COMPARED = 50, 1000


def restored(found: Document, wanted: Sequence[Block], trail: Trail) -> Document:
    """Return `found` with those markers back."""
    places = {key(block): place for place, block in enumerate(wanted)}
    there, blocks = set(map(key, found.blocks)), list[Marked]()

    def has_left(block: Block) -> bool:
        return key(block) not in there and (not block.rule or trail.absence(block).is_held)

    for block in found.blocks:
        if (place := places.get(key(block))) is None or block.kind == "front" or trail.had(block):
            blocks.append(block)
        else:
            below = (wanted[each] for each in range(place + 1, len(wanted)))
            blocks += _split(block, wanted[place], below, has_left)
    # A path rule's file has no block above: there, the text is left outside the run.
    is_alone = [block.kind for block in blocks] == ["front"] and len(found.loose) == 1
    if is_alone and len(wanted) == 2 and has_left(wanted[1]):
        own = Marked.of(wanted[1])._replace(text=markdown.trim(found.loose[0]))
        return found._replace(blocks=(*blocks, own), before=(), after=())
    return found._replace(blocks=tuple(blocks))


def _split(
    block: Marked, own: Block, below: Iterable[Block], has_left: Callable[[Block], bool]
) -> list[Marked]:
    """Cut the block where others start. Changed text counts only for one that has left."""
    lines = block.text.split("\n")
    starts = list(_starts(lines, own, below))
    cuts = [*(row for _, row in starts), len(lines)]
    parts = [block._replace(text="\n".join(lines[: cuts[0]]))]
    for (rule, start), end in zip(starts, cuts[1:], strict=True):
        text = "\n".join(lines[start:end])
        if has_left(rule) or formatting.same(markdown.trim(text), rule.text):
            parts.append(Marked.of(rule)._replace(text=text, line=block.line))
        else:
            parts[-1] = parts[-1]._replace(text=f"{parts[-1].text}\n{text}")
    return [part._replace(text=markdown.trim(part.text)) for part in parts]


def _starts(lines: list[str], own: Block, rules: Iterable[Block]) -> Iterator[tuple[Block, int]]:
    """Yield each rule with the row where it seems to start, while they follow one another."""
    at = 0
    for above, rule in pairwise(chain([own], rules)):
        first, theirs = rule.text.partition("\n")[0], Counter(above.text.split("\n"))
        openings: dict[str, int] = {}
        for row in range(at, len(lines)):
            theirs[lines[row]] -= 1
            if theirs[lines[row]] < 0 and row > at and lines[row] and not lines[row - 1]:
                if lines[row] == first:
                    openings = {first[:COMPARED]: row}
                    break
                openings.setdefault(lines[row][:COMPARED], row)
                if len(openings) == MOST_OPENINGS:
                    break
        if not (close := get_close_matches(first[:COMPARED], openings, 1, ALIKE)):
            return
        at = openings[close[0]]
        yield rule, at
