"""`repeated`: a paragraph stands twice in texts that load together.

It costs twice, and one copy is forgotten when the other changes.
"""

from collections import defaultdict
from collections.abc import Iterator

from syncd.checks.subject import Subject, Text
from syncd.files import paths
from syncd.model.findings import Finding

SHORTEST = 100  # Characters. Less is a label or a stock phrase.


def check(subject: Subject) -> Iterator[Finding]:
    firsts: dict[tuple[str, object], list[tuple[Text, int]]] = defaultdict(list)
    for text in sorted(subject.instructions, key=lambda text: (not text.always, len(text.folder))):
        scopes = [text, *paths.lineage(text.folder)]
        for row, paragraph in _paragraphs(text):
            earlier = (each for scope in scopes for each in firsts.get((paragraph, scope), ()))
            if first := next((each for each in earlier if _meet(each[0], text)), None):
                where = "line " if first[0] is text else f"{subject.project.shown(first[0].path)}:"
                message = f"this paragraph repeats {where}{first[0].line + first[1]}"
                yield text.finding("repeated", row, message, "Keep one of the two.")
            else:
                firsts[paragraph, text.folder if text.always else text].append((text, row))


def _meet(one: Text, other: Text) -> bool:
    """Whether some agent gets both. Handwritten files for different agents are meant to agree."""
    if not one.rule or not other.rule:
        return one.agents == other.agents and one.rule is other.rule
    return not one.agents or not other.agents or not set(one.agents).isdisjoint(other.agents)


def _paragraphs(text: Text) -> Iterator[tuple[int, str]]:
    row = 0
    for block in ("\n".join(text.prose) if text.fences else text.own).split("\n\n"):
        if len(block) >= SHORTEST:
            start = block.lstrip("\n")
            if start.startswith("#"):
                start = start.partition("\n")[2]
            if len(paragraph := _unwrapped(start)) >= SHORTEST:
                yield row + block.count("\n") - start.count("\n"), paragraph
        row += block.count("\n") + 2


def _unwrapped(paragraph: str) -> str:
    """Return it with one space between words. Splitting is slow, and few paragraphs need it."""
    line = paragraph.strip().replace("\n", " ")
    is_tidy = line.isascii() and "\t" not in line and "  " not in line
    return line if is_tidy else " ".join(line.split())
