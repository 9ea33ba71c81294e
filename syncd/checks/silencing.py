"""`<!-- syncd-ignore CODE -->`, which switches a finding off at one place."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from syncd.files.project import Project
from syncd.model.findings import Finding
from syncd.text import front_matter, markdown
from syncd.text.decoding import lenient

_COMMENT = re.compile(r"(?<!`)<!-- ?syncd-ignore(-file)? ([a-z, -]{1,200}?) ?(?::[^>]{0,200})?-->")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
# A comment in a file that differs from the plan may be the very edit.
_DRIFT = ("stale", "edited", "missing", "orphaned", "exposed", "conflict-markers")
EVERYWHERE = -1
GAP = 10  # Blank lines and other such comments that may stand before the block.


def unsilenced(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings that no comment switches off.

    A refusal cannot be silenced here: what causes one decides about its own way out.
    """
    return [each for each in findings if each.blocks or not is_silenced(project, each)]


def is_silenced(project: Project, finding: Finding) -> bool:
    if finding.code in _DRIFT:
        return False
    lines = _covered(project.read(finding.path) or b"").get(finding.code, ())
    return EVERYWHERE in lines or (finding.line or 0) in lines


@lru_cache(maxsize=64)
def _covered(data: bytes) -> dict[str, set[int]]:
    """For each code, the lines where it is off.

    Any comment also covers the front matter, and line 0, which stands for the file as a whole.
    """
    text = lenient(data)
    covered: dict[str, set[int]] = defaultdict(set)
    if "syncd-ignore" not in text:
        return covered
    lines = text.split("\n")
    fences = {start: end for start, end, _ in markdown.fences(lines)}
    head = range(front_matter.split(text).head.count("\n") + 1)
    for row, line in enumerate(lines):
        for comment in _COMMENT.finditer(line):
            last = _block_end(lines, row, fences) if comment[0] == line.strip() else row
            reach = [EVERYWHERE] if comment[1] else [*head, *range(row + 1, last + 2)]
            for code in comment[2].replace(",", " ").split():
                covered[code].update(reach)
    return covered


def _block_end(lines: list[str], row: int, fences: dict[int, int]) -> int:
    """The last row of the paragraph, list item or fenced block that follows `row`."""
    near = range(row + 1, min(row + GAP, len(lines)))
    row = next((each for each in near if _COMMENT.sub("", lines[each]).strip()), row)
    if row in fences:
        return fences[row]
    while row + 1 < len(lines) and lines[row + 1].strip() and not _ITEM.match(lines[row + 1]):
        row += 1
    return row
