"""What git leaves in a file that it could not merge."""

import re

from syncd.text import markdown

_START = re.compile(r"<{7}(?: |$)")
_END = re.compile(r">{7} \S")
_CONFLICT = re.compile(
    r"^<{7}(?: [^\n]*)?\n(?P<ours>.*?)(?:^\|{7}(?: [^\n]*)?\n.*?)?^={7}\n"
    r"(?P<theirs>.*?)^>{7}(?: [^\n]*)?$\n?",
    re.MULTILINE | re.DOTALL,
)


def first_marker(text: str, unmerged: bool = False) -> int | None:
    """The line of the first conflict marker, counted from 1.

    Markers inside a code fence are an example, unless git says that the file is unmerged.
    """
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    lines = text.split("\n")
    examples = set() if unmerged else markdown.fenced_lines(lines)
    for number, line in enumerate(lines):
        if number not in examples and (_START.match(line) or _END.match(line)):
            return number + 1
    return None


def sides(text: str) -> tuple[str, str]:
    """The text with every conflict settled our way, and with every one settled their way."""
    return _CONFLICT.sub(r"\g<ours>", text), _CONFLICT.sub(r"\g<theirs>", text)
