"""`dead-path`: a link, or a path in backticks, names something that the project does not have.

The agent spends turns looking for it, or makes up what it would have said.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from syncd.checks.context import BEFORE_PATH, claims, is_placeholder
from syncd.checks.lookup import Lookup
from syncd.checks.subject import Subject, Text
from syncd.files import paths
from syncd.model.findings import Finding
from syncd.text.references import may_refer

_PATH = re.compile(r"((?:[\w.-]+/)+[\w.-]*)(?::\d[\d:-]*|::[\w:]+|#[\w-]+)?", re.ASCII)
_FILE = re.compile(r"\w\.[a-z]{1,6}$")
# Made by a build or an install, whether or not this project has git ignore it.
_MADE = re.compile(r"(?:^|/)(?:\.git|node_modules|dist|build|out|target|\.?venv|tmp|coverage)/")
_SCRIPT = re.compile(r"(.*\.[cm]?)jsx?")
_CALL = re.compile(r"\w\[\w*\]\(([\w.]+)\)", re.ASCII)  # As in handlers[name](request.body).
_USUAL = ("src", "docs", "scripts", "tests", "packages", "apps")
_POINTS = re.compile(r"(?i)\b(?:see|read|follow|run|edit|(?:lives?|is|are|defined) in)\W*$")


class Mention(NamedTuple):
    text: Text
    row: int
    spelling: str
    targets: list[str]  # All that it may mean.


def check(subject: Subject) -> Iterator[Finding]:
    lookup = subject.lookup
    suspects = [
        mention
        for text in subject.instructions
        if "`" in text.body or may_refer(text.body)
        for mention in (*_links(lookup, text), *_spans(lookup, text))
    ]
    ignored = lookup.ignored(target for each in suspects for target in each.targets)
    seen = set()
    for each in suspects:
        if ignored.isdisjoint(each.targets) and (each.text, each.row, each.spelling) not in seen:
            seen.add((each.text, each.row, each.spelling))
            message = f"{each.spelling} does not exist"
            yield each.text.finding("dead-path", each.row, message, _hint(lookup, each))


def _links(lookup: Lookup, text: Text) -> Iterator[Mention]:
    for link in text.references:
        if link.is_import or not re.search(r"[./]", link.spelling) or _MADE.search(link.spelling):
            continue
        if link.spelling in _CALL.findall(text.rows[link.line]):
            continue
        # Agents resolve a link from where they work as readily as from its file.
        targets = [link.target(folder) for folder in dict.fromkeys([text.base, text.folder, ""])]
        targets[1:] = [target for target in targets[1:] if not paths.escapes(target)]
        is_there = any(_is_there(lookup, re.sub(r":\d+$", "", target)) for target in targets)
        if not is_there and not is_placeholder(link.spelling) and link.spelling[:4] != "www.":
            yield Mention(text, link.line, link.spelling, targets)


def _spans(lookup: Lookup, text: Text) -> Iterator[Mention]:
    for row, span in text.spans:
        found = "/" in span[1] and _PATH.fullmatch(span[1])
        if not found or _MADE.search(found[1]) or span.string.startswith("](", span.end()):
            continue
        spelling, way = found[1], paths.resolve("", found[1])
        folders = dict.fromkeys([text.base, *reversed(paths.lineage(text.folder))])
        targets = [paths.resolve(folder, way) for folder in folders]
        if way.startswith(".."):
            targets[1:] = [target for target in targets[1:] if not paths.escapes(target)]
        if any(_is_there(lookup, target) for target in targets) or lookup.has_ending(way):
            continue
        top, _, rest = way.partition("/")
        is_file = bool(_FILE.search(way)) and not _FILE.search(paths.parent(way))
        # Much else has a slash: branches, packages, media types, other projects' files.
        anchored = rest and (top in _USUAL or any(lookup.has(paths.join(f, top)) for f in folders))
        pointed = is_file and way[0] != "." and _POINTS.search(span.string[: span.start()][-30:])
        is_path = pointed or (anchored and (is_file or spelling.endswith("/")))
        if is_path and not is_placeholder(spelling) and claims(text, row, span[0], BEFORE_PATH):
            yield Mention(text, row, spelling, targets)


def _is_there(lookup: Lookup, path: str) -> bool:
    """Whether the path exists, if only as a module: with no extension, or `.js` for `.ts`."""
    if lookup.has(path) or any(lookup.starting(f"{path}.")):
        return True
    script = _SCRIPT.fullmatch(path)
    return any(lookup.has(f"{script[1]}{end}") for end in ("ts", "tsx")) if script else False


def _hint(lookup: Lookup, mention: Mention) -> str:
    name = paths.name(mention.targets[0])
    for target in mention.targets:
        folder = paths.parent(target)
        for other in lookup.project.tree.children(lookup.project.absolute(folder)):
            if other.lower() == name.lower() and lookup.has(paths.join(folder, other)):
                return f"Correct the letter case: it is {other}."
    alike = [path for path in islice(lookup.ending(f"/{name}"), 2) if lookup.has(path)]
    if len(alike) == 1 and name not in lookup.project.files:
        return f"Correct the path: there is {alike[0]}."
    return "Correct the path, or remove it."
