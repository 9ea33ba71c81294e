"""Splits a long text at its main headings."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from syncd.adapters import ADAPTERS
from syncd.adopting.importing.draft import slug
from syncd.text import markdown

LONG = 2000  # Bytes. A shorter text is easier to read in one file.
WORTH_A_FILE = 600  # Bytes. Shorter sections that follow one another stay together.
_NAMES = {"agent", "agents", *ADAPTERS}
_FILLER = {"md", "override", "code", "cli", "github", "ai", "for", "project", "repository"}
_FILLER |= {"instructions", "guide", "guidelines", "rules", "notes", "context", "memory"}


def is_file_title(chunk: markdown.Chunk) -> bool:
    """Whether it is a heading such as "CLAUDE.md", which says nothing once the file is gone."""
    words = set(re.findall(r"\w+", chunk.title.lower()))
    return chunk.level == 1 and bool(words & _NAMES) and words <= _NAMES | _FILLER


def split(text: str, whole: bool = False) -> list[tuple[str, str]]:
    """Return a name and a text for each section, in order, or for the `whole` as one."""
    chunks = markdown.chunks(text)
    counts = Counter(chunk.level for chunk in chunks if chunk.level)
    main = min((level for level, count in counts.items() if count > 1), default=0)
    if whole or len(text.encode()) < LONG:
        main = 0
    groups: list[list[markdown.Chunk]] = [[]]
    has_text = False
    for chunk in chunks:
        if 0 < chunk.level <= main and has_text:
            groups.append([])
            has_text = False
        has_text = has_text or not chunk.level
        groups[-1].append(chunk)
    return [
        (_name(group, main, first=not place), markdown.trim("".join(c.text for c in group)))
        for place, group in enumerate(_short_ones_joined(groups))
        if group
    ]


def _short_ones_joined(groups: list[list[markdown.Chunk]]) -> Iterator[list[markdown.Chunk]]:
    def is_short(group: list[markdown.Chunk]) -> bool:
        return sum(len(chunk.text.encode()) for chunk in group) < WORTH_A_FILE

    for short, run in groupby(groups, is_short):
        if short:
            yield [chunk for group in run for chunk in group]
        else:
            yield from run


def _name(group: list[markdown.Chunk], main: int, first: bool) -> str:
    headings = [chunk for chunk in group if chunk.level]
    if main:
        fallback = [] if first else headings[:1]
        own = [chunk for chunk in headings if chunk.level == main] or fallback
    else:
        own = headings[:1] if group[0].level else []
    return next((slug(c.title) for c in own if not is_file_title(c)), "") or "overview"
