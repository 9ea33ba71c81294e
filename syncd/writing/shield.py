"""Has git ignore each personal file before the writer touches it, whichever command asks."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from syncd import fixes
from syncd.errors import Refusal
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.git import Git
from syncd.files.project import LOCAL, find_repository
from syncd.fixes import Fix, Hint
from syncd.layers.inventory import classify
from syncd.layers.privacy import holds_personal, is_personal
from syncd.storage.shelters import shelter_of
from syncd.writing import settings_files
from syncd.writing.failures import refusing


@contextmanager
def shielded(root: str, changes: Sequence[Change]) -> Iterator[None]:
    mine = list(filter(is_personal, changes))
    if not mine:
        yield
        return
    from syncd.files.excluding import ANYWHERE, Section

    git = Git(root, find_repository(root) is not None)
    if not git.in_repository:
        yield
        return
    section = Section(git)
    coming = {_entry(each.path) for each in mine if each.after is not None}
    coming |= {f"{ANYWHERE}{paths.name(path)}" for path in coming if _is_among_the_teams(path)}
    with refusing(str(section.file)):
        entries = section.read()
    if not coming <= entries:
        settings_files.exclude(section, entries := entries | coming)
    _verify(git, mine)
    yield
    there = {path for path in entries if os.path.lexists(paths.join(root, path))}
    there |= entries & {f"{ANYWHERE}{paths.name(path)}" for path in there}
    if there != entries:
        settings_files.exclude(section, there)


def _is_among_the_teams(path: str) -> bool:
    """Whether it has no ignore file of its own, so that its name must be ignored in any folder."""
    file = classify(path)
    return bool(file and file.slot.bare)


def _entry(path: str) -> str:
    return LOCAL if paths.is_within(path, LOCAL) else path


def _verify(git: Git, changes: Sequence[Change]) -> None:
    """Git has the last word: a `.gitignore` beats the exclude file, and the index beats both."""
    written = {each.path for each in changes if holds_personal(each.path, each.after)}
    # An ignore file that is written with them will have the last word.
    bare = {p for p in written if written.isdisjoint([shelter_of(p), f"{_entry(p)}/.gitignore"])}
    if written and (exposed := bare - git.ignored(bare) | written & git.index().keys()):
        path = min(exposed)
        message = "this would hold personal text, and git tracks it or would add it"
        hint: Hint = "Remove the `!` line that names it in .gitignore."
        if path in git.index():
            hint = Fix("Run {}.", fixes.untrack(path))
        raise Refusal(f"{message}; nothing was changed", hint, path)
