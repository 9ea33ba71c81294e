"""Finds rules whose marker was deleted, so that their text now ends the block above."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain, pairwise, takewhile

from syncd.model.output import Block
from syncd.storage.marked import Document, Marked, key
from syncd.text import markdown, markers

ALIKE = 0.7  # How close a line must be to a rule's first, to count as that line after an edit.
# Comparing lines is costly, so only the starts of the first few new paragraphs are compared.
MOST_OPENINGS, COMPARED = 50, 1000

# The block as it last stood in the file, if a person has taken it out.
Deleted = Callable[[Block], Marked | None]


def restored(found: Document, wanted: Sequence[Block], deleted: Deleted) -> Document:
    """Return `found` with those markers back. After a `render`, such a rule is in it twice."""
    places = {key(block): place for place, block in enumerate(wanted)}
    blocks: list[Marked] = []
    for block in found.blocks:
        if (place := places.get(key(block))) is None or block.intact or block.kind == "front":
            blocks.append(block)
        else:
            below = (wanted[each] for each in range(place + 1, len(wanted)))
            blocks += _split(block, wanted[place], below, deleted)
    # A path rule's file has no block above: there, the text is left outside the run.
    is_alone = [block.kind for block in blocks] == ["front"] and len(found.loose) == 1
    if is_alone and len(wanted) == 2 and (own := _marker(wanted[1], found.loose[0], deleted)):
        own = own._replace(text=markdown.trim(found.loose[0]))
        return found._replace(blocks=(*blocks, own), before=(), after=())
    return found._replace(blocks=tuple(blocks))


def _split(block: Marked, own: Block, below: Iterable[Block], deleted: Deleted) -> list[Marked]:
    lines = block.text.split("\n")
    starts = list(_starts(lines, own, takewhile(lambda each: each.kind == "rule", below)))
    cuts = [*(row for _, row in starts), len(lines)]
    parts = [block._replace(text="\n".join(lines[: cuts[0]]))]
    for (rule, start), end in zip(starts, cuts[1:], strict=True):
        text = "\n".join(lines[start:end])
        if marked := _marker(rule, text, deleted):
            parts.append(marked._replace(text=text))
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


def _marker(rule: Block, text: str, deleted: Deleted) -> Marked | None:
    """Return the rule's lost marker. Other text is its edit only if the rule has left its place."""
    marked = Marked.of(rule)
    return marked if markers.is_sum_of(marked.checksum, markdown.trim(text)) else deleted(rule)
