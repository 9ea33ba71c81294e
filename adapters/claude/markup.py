"""What Claude Code takes from a Markdown text: the comments to drop and the `@path` imports."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from syncd.text.markdown import Event

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_BLANK_LINES = re.compile(rb"\n*")
_MAY_IMPORT = re.compile(r"(?<![^\W_])@")
_IMPORT = re.compile(r"(?:^|(?<=[\s\ufeff]))@((?:[^\s\\]|\\ )+)")
_PATH_START = re.compile(r"[a-zA-Z0-9._-]|~/|/.")
_PUNCTUATION = ".,:;!?)]"
_INLINE = ("Emphasis", "Strong", "Link", "Image")


def without_comments(text: str) -> list[tuple[int, str]]:
    """The parts of a text with LF line endings that stay, each with its line, counted from 0."""
    data, parts, at, line = text.encode(), [], 0, 0
    for event in _events(text):
        if event.depth == 0 and (rest := _beside_comment(data, event)) is not None:
            start = data.rfind(b"\n", 0, event.start) + 1
            blank = _BLANK_LINES.match(data, event.end)
            end = blank.end() if blank and not rest.strip() else event.end
            parts.append((line, data[at:start].decode()))
            line, at = line + data.count(b"\n", at, end), end
            if rest.strip():
                parts.append((line - rest.count("\n"), rest))
    return [*parts, (line, data[at:].decode())]


def imports(text: str) -> list[str]:
    """Each path that follows an `@`, as it is spelled, in order."""
    if "@" not in text or not _MAY_IMPORT.search(text):
        return []
    found = []
    for run in _prose(text):
        for spelling in _IMPORT.findall(run):
            spelled = spelling.partition("#")[0].replace("\\ ", " ")
            path = spelled.rstrip(_PUNCTUATION)
            if _PATH_START.match(path) and (path == spelled or path.endswith(".md")):
                found.append(path)
    return list(dict.fromkeys(found))


def _events(text: str) -> Iterator["Event"]:
    from syncd.text import markdown

    return markdown.events(text)


def _beside_comment(data: bytes, event: "Event") -> str | None:
    """For a block that starts with a closed comment, its text outside comments."""
    if (event.action, event.tag) != ("Start", "HtmlBlock"):
        return None
    block = data[event.start : event.end].decode()
    return _COMMENT.sub("", block) if _COMMENT.match(block.lstrip()) else None


def _prose(text: str) -> Iterator[str]:
    """The runs of text in which an import counts, as they stand in the source."""
    data = text.encode()
    spans: list[list[int]] = []
    blocks: list[str] = []  # The open ones.
    item: list[int] | None = None
    run: list[int] | None = None
    for event in _events(text):
        is_inline = event.tag in _INLINE or event.action not in ("Start", "End", "Rule", "Html")
        if not is_inline:
            item = run = None
            if event.action == "Start":
                blocks.append(event.tag)
            elif event.action == "End":
                blocks.pop()
            if _beside_comment(data, event) is not None:
                spans.append([event.start, event.end, True])
            continue
        if blocks[-1] == "Item":  # A tight item is also searched whole, code spans and all.
            if item is None:
                spans.append(item := [event.start, event.end, False])
            item[1] = event.end
        if event.action != "Text" or blocks[-1] in ("CodeBlock", "HtmlBlock"):
            run = None
        elif run and run[1] == event.start:
            run[1] = event.end
        else:
            is_escaped = data[event.start - 1 : event.start] == b"\\"
            spans.append(run := [event.start + is_escaped, event.end, False])
    for start, end, has_comments in spans:
        source = data[start:end].decode(errors="replace")
        yield _COMMENT.sub("", source) if has_comments else source
