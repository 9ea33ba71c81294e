"""Three-way merges of a part's text, for every kind."""

import tempfile
from pathlib import Path
from typing import TypeVar

from syncd.files.git import Git
from syncd.text import markdown
from syncd.text.alignment import Alignment

T = TypeVar("T")
_SIDES = {None: (), "source": ("--ours",), "output": ("--theirs",)}


def settle(git: Git, base: str | None, source: str, output: str, keep: str | None) -> str | None:
    """Return a part's text with both its edit and the source's change. None on a conflict.

    `base` is the version that was edited, if that is known. An empty output is a deletion.
    `keep` names the side that wins a conflict.
    """
    can_merge = base is not None and (output or base == source)
    merged = merge(git, base or "", source, output, keep) if can_merge else None
    return side(keep, source, output) if merged is None else merged


def side(keep: str | None, source: T, output: T) -> T | None:
    """Return the one that `keep` names, if it names any."""
    return {"source": source, "output": output}.get(keep or "")


def merge(git: Git, base: str, source: str, output: str, keep: str | None) -> str | None:
    """Merge three ways. Return None on a conflict, unless `keep` names the side that wins it."""
    if source in (base, output) or output == base:
        return source if output == base else output
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("source", "base", "output")]
        for file, text in zip(files, (source, base, output), strict=True):
            file.write_bytes(f"{text}\n".encode())
        size = "--marker-size=41"  # Longer than any marker that a rule quotes.
        arguments = ("merge-file", "--stdout", size, *_SIDES[keep], *map(str, files))
        merged = git.run(*arguments, fine=range(128)).decode()
    return None if "<" * 41 in merged else markdown.trim(merged)


def widened(excerpt: str, edited: str, whole: str) -> str:
    """Return `edited`, with each line of `whole` that the excerpt lacked back in its place."""
    cut, new, full = (text.split("\n") for text in (excerpt, edited, whole))
    after: dict[int, list[str]] = {}  # The lines left out, by how many of the excerpt's precede.
    for _, _, end, low, high in _differences(cut, full):
        after.setdefault(end, []).extend(full[low:high])
    lines = after.pop(0, [])
    for _, start, end, low, high in Alignment(cut, new).get_opcodes():
        for offset in range(max(end - start, high - low)):
            if start + offset < end:
                lines += after.pop(start + offset, [])
            lines += new[low + offset : min(high, low + offset + 1)]
    return markdown.trim("\n".join([*lines, *(line for rest in after.values() for line in rest)]))


def added(base: str, edited: str) -> str:
    """Return the runs of lines that `edited` has and `base` has not."""
    old, new = base.split("\n"), edited.split("\n")
    runs = ("\n".join(new[low:high]) for _, _, _, low, high in _differences(old, new))
    return "\n\n".join(filter(None, map(markdown.trim, runs)))


def _differences(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    old, new = ([line.rstrip() for line in lines] for lines in (old, new))
    return [step for step in Alignment(old, new).get_opcodes() if step[0] != "equal"]
