"""A project as the next commit would hold it. The working tree plays no part."""

import os
from collections.abc import Set

from syncd import wording
from syncd.errors import UsageError
from syncd.files import paths
from syncd.files.git import Git, Listing, ordered_set
from syncd.files.index import Staged
from syncd.files.project import CONFIG, RULES, Project, find_repository
from syncd.files.supposing import SupposingGit
from syncd.files.tree import Confined, Disk, Overlay, Tree


def staged_project(start: str) -> Project:
    """Open the project in git's index. GIT_INDEX_FILE counts, as `git commit -a` sets it."""
    top = find_repository(start)
    if top is None:
        raise UsageError(f"{start} is not in a git repository", "Leave out --staged.")
    git = Git(top, True)
    files = _to_be_committed(git)
    tree = Confined(Staged(_only_git(top), git, files), top)
    above = reversed(paths.lineage(start))
    sources = (f for f in above if any(tree.kind(paths.join(f, p)) for p in (CONFIG, RULES)))
    root = next(sources, top)
    prefix = paths.relative(root, top)
    below = (paths.relative(path, prefix) for path in files if paths.is_within(path, prefix))
    inside = ordered_set(below) if prefix else files
    listing = Listing(inside, frozenset(), (), frozenset(), frozenset())
    ignore_files = (path for path in files if f"/{path}".endswith("/.gitignore"))
    ignores = {path: tree.content(paths.join(top, path)) for path in ignore_files}
    texts = {path: text for path, text in ignores.items() if isinstance(text, bytes)}
    return Project(root, tree, SupposingGit(root, True, prefix, texts), listing, team_only=True)


def _to_be_committed(git: Git) -> Set[str]:
    """List the staged files, less those that `git add --intent-to-add` has only announced."""
    nothing = git.run("hash-object", "-t", "tree", "--stdin").decode().strip()
    options = ("--cached", "--ita-invisible-in-index", "--name-status", "-z")
    fields = os.fsdecode(git.run("diff-index", *options, nothing)).split("\0")
    states = dict(zip(fields[1::2], fields[:-1:2], strict=True))
    if unmerged := [path for path, state in states.items() if state == "U"]:
        message = f"git's index has a conflict in {wording.listing(unmerged)}"
        raise UsageError(message, "Resolve it and stage the result, or leave out --staged.")
    return states.keys()


def _only_git(top: str) -> Tree:
    """Return a tree with only `.git`, by which agents find the top. It may be a file."""
    disk, marker = Disk(), paths.join(top, ".git")
    file = disk.read(marker)
    return Overlay(Confined(disk, marker), {} if file is None else {marker: file})
