"""Pointers to the rules that an agent would not find on its own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from syncd.files import paths
from syncd.model.generated import code, part, prose
from syncd.model.output import INDEX_FOLDER, Block, Output
from syncd.model.rule import Rule
from syncd.storage.marked import Document, Marked, compose
from syncd.text import globs

INLINE = 2 * 2**10  # A longer index would cost every session more than reading it on demand.
PAGE = 16 * 2**10  # Past this, a page hands its larger folders to pages of their own.


class Entry(NamedTuple):
    folder: str  # All that the entry is about lies in here.
    line: str


def for_folder(folder: str, file: str) -> Entry:
    return Entry(folder, f"- In {code(folder + '/')}: {code(file)}")


def condition(rule: Rule, only: str = "") -> str:
    """Say when the rule applies. `only` names its agent, in an index that others read too."""
    conditions = [f"only if you are {only}"] if only else []
    if rule.paths:
        root = globs.escape(rule.folder)
        spelled = (paths.join(root, glob.removeprefix("./").lstrip("/")) for glob in rule.paths)
        conditions.append("for " + ", ".join(map(code, spelled)))
    elif rule.folder:
        conditions.append(f"in {code(rule.folder + '/')}")
    if rule.when:
        conditions.append("when " + prose(re.sub(r"(?i)^(use )?when ", "", rule.when).rstrip(".")))
    return ", ".join(conditions)


def for_rule(rule: Rule, file: str, only: str = "") -> Entry:
    applies = condition(rule, only)
    label = f" ({prose(rule.description)})" if rule.description else ""
    line = f"- {applies[:1].upper()}{applies[1:]}: {code(file)}{label}"
    return Entry(globs.common_folder(rule.globs) if rule.paths else rule.folder, line)


def build(
    entries: Sequence[Entry], name: str, room: float = inf
) -> tuple[tuple[Block, ...], list[Output]]:
    """Return the block, if any, that holds the index or points to it, and the pages it needs.

    There is none if even the pointer, with its markers, takes more than `room` bytes.
    """
    if not entries:
        return (), []
    if _size(entries) <= INLINE:
        whole = part(name, "index", lines=[entry.line for entry in entries])
        if _size_in_file(whole) <= room:
            return (whole,), []
    pointer = part(name, "index_elsewhere", path=_page_path(name, ""))
    if _size_in_file(pointer) > room:
        return (), []
    return (pointer,), list(_pages(entries, name, ""))


def _size(entries: Sequence[Entry]) -> int:
    return sum(len(entry.line.encode()) + 1 for entry in entries)


def _size_in_file(block: Block) -> int:
    """Return what a file gains at most by a run with this block, also with CRLF."""
    run = "\n\n" + compose(Document((Marked.of(block),)))
    return len(run.encode()) + run.count("\n")


def _page_path(name: str, folder: str) -> str:
    return f"{INDEX_FOLDER}/{name}/{folder}/index.md" if folder else f"{INDEX_FOLDER}/{name}.md"


def _pages(entries: Sequence[Entry], name: str, folder: str) -> Iterator[Output]:
    groups: dict[str, list[Entry]] = defaultdict(list)
    split = _size(entries) > PAGE
    for entry in entries:
        child = paths.relative(entry.folder, folder).split("/")[0] if split else ""
        groups[paths.join(folder, child)].append(entry)
    lines = []
    for child, group in groups.items():
        if child == folder or _size(group) <= INLINE:
            lines += [entry.line for entry in group]
        else:
            lines.append(for_folder(child, _page_path(name, child)).line)
            yield from _pages(group, name, child)
    yield Output(_page_path(name, folder), (part("index", lines=lines),))
