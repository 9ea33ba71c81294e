"""Tells a person's change from one that git or `syncd undo` made. Only the first is answered."""

import os
import zlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from syncd.daemon.checkout import Checkout
from syncd.daemon.interest import could_matter, in_source
from syncd.files import paths
from syncd.files.project import SOURCE, Project, repository_prefix
from syncd.storage import state
from syncd.storage.run_record import Unreadable

_NAMED = 50  # Up to so many paths, git is asked about them alone.


@dataclass(frozen=True)
class Baseline:
    """The source and the outputs as the last plan left them."""

    head: str = ""
    digests: dict[str, int] = field(default_factory=dict)
    declined: bool = False  # That plan had changes, and they were nobody's doing.


def digests(project: Project, files: Iterable[str]) -> dict[str, int]:
    contents = ((path, project.content(path)) for path in files)
    return {
        path: zlib.crc32(content if isinstance(content, bytes) else os.fsencode(content.target))
        for path, content in contents
        if content is not None
    }


def uncommitted(project: Project, among: Collection[str]) -> dict[str, bool]:
    """Map each path that differs from the last commit to whether it differs from the index.

    The source's own folder stands for all that is in it, deleted files too.
    """
    if not among or not project.git.in_repository:
        return dict.fromkeys(among, True)
    options = ("--no-optional-locks", "--literal-pathspecs", "status", "--porcelain", "-z")
    scope = ("--no-renames", "--untracked-files=all", "--ignore-submodules", "--")
    listed = project.git.run(*options, *scope, *(among if len(among) <= _NAMED else ["."]))
    prefix = repository_prefix(project.root)
    entries = os.fsdecode(listed).split("\0")[:-1]
    found = {paths.relative(entry[3:], prefix): entry[1] != " " for entry in entries}
    source = {p for p in found if in_source(p) and could_matter(p)} if SOURCE in among else set()
    return {path: found[path] for path in found if path in among or path in source}


def is_a_persons(project: Project, files: Collection[str], last: Baseline) -> bool:
    """Whether the drift among `files`, the source and the outputs, comes of someone's work."""
    now = digests(project, files)
    all_files = {*files, *last.digests}
    touched = {p for p in all_files if not last.digests or now.get(p) != last.digests.get(p)}
    not_by_hand = touched & _undone(project)
    if any(uncommitted(project, touched - not_by_hand).values()):
        return True
    if not (commit := project.git.commit("HEAD")):
        return bool(touched - not_by_hand) or not (not_by_hand or last.declined)
    if not (dirty := uncommitted(project, {*all_files, SOURCE})):
        return False
    if last.head and last.head != commit:
        moved = ("diff-tree", "-r", "-z", "--name-only", "--relative", last.head, commit)
        not_by_hand |= touched & {*os.fsdecode(project.git.run(*moved, fine=(0, 128))).split("\0")}
    if Checkout(project.root).may_be_merging(commit):
        not_by_hand |= touched & dirty.keys()
    return bool(touched - not_by_hand) or not (not_by_hand or last.declined)


def _undone(project: Project) -> set[str]:
    """Return the files that are as the last run left them, if that was an undo."""
    for run in state.folders(project.root)[:1]:
        with suppress(Unreadable):
            changes = run.record.changes if run.summary.undoes else []
            return {each.path for each in changes if project.content(each.path) == each.after}
    return set()
