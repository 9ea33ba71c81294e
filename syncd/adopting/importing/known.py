"""Tells the text that copies share from the text that only one of them has."""

from collections.abc import Iterator

from syncd.adopting.importing.sections import is_file_title
from syncd.text import markdown

DISTINCT = 80  # Characters from which a text under no heading is the same as one under any.
_NO_CONTEXT = "\n"


class Known:
    """Text that rules already hold."""

    def __init__(self, *texts: str) -> None:
        self._places: set[tuple[str, str]] = set()
        self._words: set[str] = set()
        self._run: list[str] = []
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        for chunk, context in _in_context(text):
            self._places.add((context, _words(chunk)))
            self._words.add(_words(chunk))
            if not is_file_title(chunk):
                self._run.append(_words(chunk))

    def is_run_in(self, text: str) -> bool:
        """Whether `text` holds all that is known in one piece, and under the same headings."""
        whole = Known(text)
        mine, theirs = ("\0".join(["", *each._run, ""]) for each in (self, whole))
        said = set(self._run)
        return mine in theirs and {p for p in self._places if p[1] in said} <= whole._places

    def share_of(self, text: str) -> float:
        """Return how much of `text` is known, whatever its headings."""
        chunks = [_words(chunk) for chunk in markdown.chunks(text)]
        return sum(len(c) for c in chunks if c in self._words) / max(1, sum(map(len, chunks)))

    def rest(self, text: str, anywhere: bool = False) -> str:
        """Return what is new in `text`, under the headings and lead-ins that it stood under."""
        kept: list[markdown.Chunk] = []
        waiting: list[markdown.Chunk] = []
        for chunk, context in _in_context(text):
            words = _words(chunk)
            is_free = context == _NO_CONTEXT or (_NO_CONTEXT, words) in self._places
            loose = anywhere or chunk.level or (is_free and len(words) >= DISTINCT)
            known = words in self._words if loose else (context, words) in self._places
            if chunk.level:
                waiting = [each for each in waiting if 0 < each.level < chunk.level]
            elif chunk.tag != "Item" and chunk.tag != "CodeBlock":
                waiting = [each for each in waiting if each.level]
            if not known and not is_file_title(chunk):
                kept += [*waiting, chunk]
                waiting = []
            elif chunk.level or words.endswith(":"):
                waiting.append(chunk)
        return markdown.trim("".join(_spaced(kept)))


def _words(chunk: markdown.Chunk) -> str:
    return chunk.text.strip() if chunk.tag == "CodeBlock" else " ".join(chunk.text.split())


def _in_context(text: str) -> Iterator[tuple[markdown.Chunk, str]]:
    """Yield each chunk with its heading and lead-in, such as "Never:", which give it its sense."""
    heading = lead_in = ""
    for chunk in markdown.chunks(text):
        if chunk.level:
            heading, lead_in = "" if is_file_title(chunk) else chunk.title.lower(), ""
        elif chunk.tag == "Paragraph":
            lead_in = ""
        yield chunk, f"{heading}\n{lead_in}"
        if chunk.tag == "Paragraph" and _words(chunk).rstrip("*_").endswith(":"):
            lead_in = _words(chunk)


def _spaced(chunks: list[markdown.Chunk]) -> Iterator[str]:
    """Yield the chunks' texts, kept apart where what stood between them is gone."""
    for chunk, following in zip(chunks, [*chunks[1:], None], strict=False):
        adjacent = following and following.line == chunk.line + chunk.text.count("\n")
        in_list = following and chunk.tag == following.tag == "Item"
        gap = "\n" if in_list else "\n\n"
        yield chunk.text if adjacent else chunk.text.rstrip("\n") + gap
