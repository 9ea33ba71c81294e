"""Where the writer may write: inside the project, outside .git, and through no link."""

import errno
import os
import re
import stat
from collections.abc import Sequence

from syncd.errors import Refusal
from syncd.files import paths
from syncd.files.change import Change
from syncd.writing import disk
from syncd.writing.failures import refusal

# macOS skips these characters in a name. Windows skips a stream name, and final dots and spaces.
_SKIPPED = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_FORBIDDEN = re.compile(
    r"\0|(^|/)(\.{0,2}|(\.git|git~1)[. ]*(:[^/]*)?)(/|\Z)|^\.syncd(/\.state(/|\Z)|\Z)",
    re.IGNORECASE,
)


def is_allowed(path: str) -> bool:
    """Judges by spelling alone."""
    plain = _SKIPPED.sub("", path).replace("\\", "/")
    return not (_FORBIDDEN.search(plain) or os.path.splitdrive(path)[0])


def obstacle(root: str, path: str) -> str | None:
    """The link or file that stands where `path` needs a folder."""
    for folder in paths.lineage(paths.parent(path))[1:]:
        if not (found := disk.status(paths.join(root, folder))):
            break
        if not stat.S_ISDIR(found.st_mode):
            return folder
    return None


def not_a_folder(root: str, path: str) -> Refusal:
    if os.path.islink(paths.join(root, path)):
        message = "this is a symlink, and syncd never writes through one"
        return Refusal(message, "Replace the link with a real folder.", path)
    return Refusal("this is a file, and syncd needs a folder here", "Move the file away.", path)


def survey(root: str, changes: Sequence[Change]) -> dict[str, int]:
    """Refuses changes that may not or cannot be made. Gives the modes of the folders they are in.

    A folder that does not exist yet is left out.
    """
    modes = {"": 0}
    absent: set[str] = set()
    deleted: set[str] = set()
    written = {change.path for change in changes if change.after is not None}

    def nearest(folder: str) -> str:
        if folder in modes:
            return folder
        if folder in written:
            raise Refusal("this would have to be both a file and a folder", "Rename one.", folder)
        above = nearest(paths.parent(folder))
        if folder not in absent and above == paths.parent(folder):
            found = disk.status(paths.join(root, folder))
            if found and stat.S_ISDIR(found.st_mode):
                modes[folder] = stat.S_IMODE(found.st_mode)
                return folder
            if found and folder not in deleted:
                raise not_a_folder(root, folder)
        absent.add(folder)
        return above

    writable: set[str] = set()
    for change in changes:
        if not is_allowed(change.path):
            message = "syncd writes only inside the project, and never into .git or its own history"
            raise Refusal(message, "Correct the rule or setting that leads here.", change.path)
        try:
            folder = nearest(paths.parent(change.path))
            if folder not in writable and not os.access(paths.join(root, folder), os.W_OK):
                raise OSError(errno.EACCES, "the folder is read-only")
        except OSError as error:
            raise refusal(error, change.path) from error
        writable.add(folder)
        if change.after is None:
            deleted.add(change.path)
    del modes[""]
    return modes
