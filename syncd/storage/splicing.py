"""A run of blocks inside a handwritten file, whose other bytes never change."""

import re

from syncd.storage.marked import Document, Marked, compose
from syncd.text import markdown, markers
from syncd.text.decoding import lenient


def split(text: str) -> tuple[str, str, str]:
    """Return what stands above the run, the run, and what stands below it."""
    if not markers.has_run(text):
        return text, "", ""
    lines = markers.own_lines(text)
    start, end = lines[0].start(), lines[-1].end() + 1
    return text[:start], text[start:end], text[end:]


def outside(text: str) -> str:
    """Return the text without its run, and without blank lines at either end."""
    above, _, below = split(text)
    return "\n\n".join(filter(None, map(markdown.trim, (above, below))))


def outside_of(data: bytes) -> str:
    return outside(lenient(data))


def blanked(text: str) -> str:
    """Return the text with empty lines in place of its run, so that line numbers hold."""
    above, run, below = split(text)
    return above + "\n" * run.count("\n") + below if below.strip() else above


def with_run(data: bytes, blocks: tuple[Marked, ...]) -> bytes:
    """Return a UTF-8 file with these blocks in place of its run, or else at its end."""
    text = data.decode()
    mark, text = text[: text.startswith("\ufeff")], text.removeprefix("\ufeff")
    above, old, below = split(text)
    newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
    if not blocks:
        if old:
            above, below = re.sub(r"(?<=\n)\r?\n\Z", "", above), below if above else below.lstrip()
        return (mark + above + below).encode()
    shown = outside(text)  # It decides how the markers are spelled.
    run = compose(Document(blocks, before=(shown,)))[len(shown) :].lstrip("\n")
    if not old:
        above += "" if above.endswith("\n") else newline
        for _, end, _ in markdown.fences(rows := above.replace("\r", "").split("\n")):
            if end >= len(rows):  # The run must not land in a code block that was left open.
                above += markdown.self_contained("\n".join(rows)).rpartition("\n")[2] + newline
        above += newline
    return (mark + above + run.replace("\n", newline) + below).encode()
