"""Keeps ignored files ignored when a run removes or rewrites the `.gitignore` that hides them."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence

from syncd import wording
from syncd.errors import Refusal
from syncd.files import disk, paths
from syncd.files.change import Change
from syncd.files.excluding import Section
from syncd.files.git import Git
from syncd.files.project import find_repository
from syncd.files.supposing import SupposingGit
from syncd.writing import settings_files

_NAME = ".gitignore"


def keep_ignored(root: str, changes: Sequence[Change]) -> list[str]:
    """List what the changes would uncover in git's exclude file, or refuse. Return notices."""
    top = find_repository(root)
    git, written = Git(root, top is not None), {change.path for change in changes}
    folders = [paths.parent(path) for path in written if paths.name(path) == _NAME]
    entered = {f"{folder}/" for path in written for folder in paths.lineage(paths.parent(path))}
    ignored = _opened(root, _ignored_below(git, top or root, folders), entered)
    hidden = [path for path in ignored if path not in written]
    if not hidden:
        return []
    git_after = _supposing(git, top or root, changes, hidden)
    uncovered = sorted(set(hidden) - git_after.ignored(hidden))
    if not uncovered:
        return []
    if top:
        section = Section(git)
        entries = section.read() | {path.removesuffix("/") for path in uncovered}
        settings_files.exclude(section, entries)
    if exposed := set(uncovered) - git_after.ignored(uncovered):
        message = f"git would add this once the {_NAME} that hides it changes; nothing was changed"
        hint = "Move it out of the project, then run the command again."
        raise Refusal(message, hint, min(exposed))
    return [f"Git still ignores {wording.listing(uncovered)}, now through .git/info/exclude."]


def _ignored_below(git: Git, top: str, folders: Sequence[str]) -> list[str]:
    """Return each file and folder that a pattern ignores. A folder ends in a slash."""
    options = ("--porcelain", "-z", "--ignored=matching", "--untracked-files=all", "--no-renames")
    places = (folder or "." for folder in folders)
    listed = git.run(
        "--no-optional-locks", "--literal-pathspecs", "status", *options, "--", *places
    )
    found = (entry[3:] for entry in os.fsdecode(listed).split("\0") if entry.startswith("!! "))
    prefix = paths.relative(git.folder, top)
    return [paths.relative(path, prefix) for path in found if path.removesuffix("/") != prefix]


def _opened(root: str, ignored: Iterable[str], entered: Collection[str]) -> Iterator[str]:
    """Yield the paths, with a folder's contents in its place where those may fare differently."""
    for path in ignored:
        folder = paths.join(root, path)
        if path in entered or (path.endswith("/") and disk.status(folder + _NAME)):
            names = (n + "/" if disk.is_folder(folder + n) else n for n in os.listdir(folder))
            yield from _opened(root, (path + name for name in names), entered)
        else:
            yield path


def _supposing(git: Git, top: str, changes: Sequence[Change], hidden: Sequence[str]) -> Git:
    """Return git as it would judge the hidden files after the changes."""
    prefix = paths.relative(git.folder, top)
    planned = {paths.join(prefix, change.path): change.after for change in changes}
    above = (paths.lineage(paths.join(prefix, path.removesuffix("/")))[:-1] for path in hidden)
    files = {paths.join(folder, _NAME) for folders in above for folder in folders}
    texts = {p: planned[p] if p in planned else disk.read(paths.join(top, p)) for p in files}
    ignores = {path: text for path, text in texts.items() if isinstance(text, bytes)}
    return SupposingGit(git.folder, git.in_repository, prefix, ignores)
