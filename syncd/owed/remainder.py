"""Takes out of a rule what an agent has read already, and leaves the rest readable."""

import re
from collections.abc import Iterator, Set

LONG = 30  # Characters. A shorter line, such as a command, may mean something else in each place.


def key(line: str) -> str:
    """Return a line as it is compared: without spacing, or the paths that change with its file."""
    if "](" in line or "@" in line or "]:" in line or '="' in line:
        line = re.sub(r'(?:(?<=\]\()|(?<=@)|(?<=\]: )|(?<=="))[^\s()"@]*/', "", line)
    return " ".join(line.replace("\ufeff", "").split())


def keys(text: str) -> set[str]:
    return set(map(key, text.split("\n")))


def remainder(text: str, known: Set[str]) -> str:
    """Return the text without the sections, paragraphs and list items whose lines are `known`."""

    def is_new(line: str) -> bool:
        return key(line) not in known and any(map(str.isalnum, line))

    def is_spare(lines: list[str]) -> bool:
        return not any(map(is_new, lines)) and any(len(line) >= LONG for line in lines)

    kept: list[str] = []
    for section in _sections(text):
        if any(is_new(line) for unit in section for line in unit):
            heading, *units = section
            kept += heading
            kept += (line for unit in units if not is_spare(unit) for line in unit)
    return "\n".join(kept).strip("\n")


def _sections(text: str) -> Iterator[list[list[str]]]:
    """Yield each heading with the units below it: paragraphs, list items and code blocks."""
    section: list[list[str]] = [[], []]
    fence, after_gap = "", False
    for line in text.split("\n"):
        start = line.lstrip()
        if fence:
            if start.startswith(fence) and not start.strip(f"{fence[0]} "):
                fence = ""
        elif line.startswith("#") and line.lstrip("#")[:1] == " ":
            yield section
            section = [[line], []]
            continue
        else:
            is_item = line[:2] in ("- ", "* ", "+ ") or line.partition(". ")[0].isdigit()
            if is_item or (after_gap and line[:1].strip()):
                section.append([])
            if start.startswith(("```", "~~~")) and "`" not in start.lstrip("`"):
                fence = start[: len(start) - len(start.lstrip(start[0]))]
        section[-1].append(line)
        after_gap = not start
    yield section
