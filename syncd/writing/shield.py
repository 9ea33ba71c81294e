"""Has git ignore each personal file before the writer touches it, whichever command asks."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from syncd.errors import Refusal
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.git import Git
from syncd.files.project import LOCAL, find_repository
from syncd.outputs.privacy import holds_personal, is_personal
from syncd.writing.failures import refusing


@contextmanager
def shielded(root: str, changes: Sequence[Change]) -> Iterator[None]:
    mine = list(filter(is_personal, changes))
    if not mine:
        yield
        return
    from syncd.writing.excluding import Section

    git = Git(root, find_repository(root) is not None)
    if not git.in_repository:
        yield
        return
    section = Section(git)
    coming = {_entry(each.path) for each in mine if each.after is not None}
    with refusing(str(section.file)):
        if not coming <= (entries := section.read()):
            section.write(entries := entries | coming)
    _verify(git, mine)
    yield
    if gone := {path for path in entries if not os.path.lexists(paths.join(root, path))}:
        with refusing(str(section.file)):
            section.write(entries - gone)


def _entry(path: str) -> str:
    return LOCAL if paths.is_within(path, LOCAL) else path


def _verify(git: Git, changes: Sequence[Change]) -> None:
    """Git has the last word: a `.gitignore` beats the exclude file, and the index beats both."""
    written = {each.path for each in changes if holds_personal(each.path, each.after)}
    if f"{LOCAL}/.gitignore" in written:
        written = {path for path in written if not paths.is_within(path, LOCAL)}
    if written and (exposed := written - git.ignored(written) | written & git.index().keys()):
        path = min(exposed)
        message = "this would hold personal text, and git tracks it or would add it"
        hint = f"Run `git rm --cached {path}`, or remove the `!` line that names it in .gitignore."
        raise Refusal(f"{message}; nothing was changed", hint, path)
