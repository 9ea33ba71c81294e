"""Finds rules whose marker was deleted, so that their text now ends the block above."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise, takewhile

from syncd.agents.output import Block
from syncd.outputs.document import Document, Marked, key
from syncd.text import markdown, markers

ALIKE = 0.7  # How close a line must be to a rule's first, to count as that line after an edit.

# The block as it last stood in the file, if a person has taken it out.
Deleted = Callable[[Block], Marked | None]


def restored(found: Document, wanted: Sequence[Block], deleted: Deleted) -> Document:
    """`found` with those markers back. After a `render`, such a rule then stands in it twice."""
    places = {key(block): place for place, block in enumerate(wanted)}
    blocks: list[Marked] = []
    for block in found.blocks:
        if (place := places.get(key(block))) is None or block.intact or block.kind == "front":
            blocks.append(block)
        else:
            blocks += _split(block, wanted[place], wanted[place + 1 :], deleted)
    # A path rule's file has no block above: there, the text is left outside the run.
    is_alone = [block.kind for block in blocks] == ["front"] and len(found.loose) == 1
    if is_alone and len(wanted) == 2 and (own := _marker(wanted[1], found.loose[0], deleted)):
        own = own._replace(text=markdown.trim(found.loose[0]))
        return found._replace(blocks=(*blocks, own), before=(), after=())
    return found._replace(blocks=tuple(blocks))


def _split(block: Marked, own: Block, below: Sequence[Block], deleted: Deleted) -> list[Marked]:
    lines = block.text.split("\n")
    rules = list(takewhile(lambda each: each.kind == "rule", below))
    cuts = [*_starts(lines, own, rules), len(lines)]
    parts = [block._replace(text="\n".join(lines[: cuts[0]]))]
    for rule, (start, end) in zip(rules, pairwise(cuts), strict=False):
        text = "\n".join(lines[start:end])
        if marked := _marker(rule, text, deleted):
            parts.append(marked._replace(text=text))
        else:
            parts[-1] = parts[-1]._replace(text=f"{parts[-1].text}\n{text}")
    return [part._replace(text=markdown.trim(part.text)) for part in parts]


def _starts(lines: list[str], own: Block, rules: Sequence[Block]) -> Iterator[int]:
    """The row at which each rule seems to start, as far as they follow one another."""
    at = 0
    for above, rule in pairwise([own, *rules]):
        first, theirs = rule.text.partition("\n")[0], Counter(above.text.split("\n"))
        openings: dict[str, int] = {}
        for row in range(at, len(lines)):
            theirs[lines[row]] -= 1
            if theirs[lines[row]] < 0 and row > at and lines[row] and not lines[row - 1]:
                openings.setdefault(lines[row], row)
                if lines[row] == first:
                    break
        if not (close := get_close_matches(first, openings, 1, ALIKE)):
            return
        yield (at := openings[close[0]])


def _marker(rule: Block, text: str, deleted: Deleted) -> Marked | None:
    """Text that differs from a rule's is its edit only if the rule has gone from its place."""
    marked = Marked.of(rule)
    return marked if markers.is_sum_of(marked.checksum, markdown.trim(text)) else deleted(rule)
