"""Paths as plain strings with forward slashes.

An absolute path addresses a tree. A project path is relative to the project's root, which is "".
"""

import os
import posixpath
from bisect import bisect_left

from syncd.errors import InputError, UsageError

MAX_FOLDERS = 150  # How deep an instruction file, a rule or a skill's file may lie.


def from_system(path: str | os.PathLike[str]) -> str:
    """Return the real, absolute path of one that a person or a program has given."""
    try:
        return os.path.realpath(path).replace(os.sep, "/")
    except FileNotFoundError:
        hint = "Change to a folder that exists."
        raise UsageError("the working folder has been deleted", hint) from None


def from_typed(path: str, start: str) -> str:
    """Return the absolute path for one that may start at `~` or at the folder `start`."""
    return resolve(start, os.path.expanduser(path).replace(os.sep, "/"))


def is_rooted(typed: str) -> bool:
    """Whether a typed path means the same from every folder."""
    return os.path.isabs(os.path.expanduser(typed))


def has_drive(path: str) -> bool:
    return bool(os.path.splitdrive(path)[0])


def folded(path: str) -> str:
    """Return the form in which two spellings are equal on a disk that ignores letter case."""
    if path.isascii():
        return path.lower()
    import unicodedata

    return unicodedata.normalize("NFD", path).casefold()


def require_shallow(path: str, top: str = "") -> None:
    """Refuse a path that lies more than `MAX_FOLDERS` below `top`."""
    if path.count("/") - top.count("/") > MAX_FOLDERS:
        message = f"this leads more than {MAX_FOLDERS} folders down, the limit"
        start = "/".join(path.split("/")[: top.count("/") + 4])
        raise InputError(message, "Move what lies there nearer the top, or delete it.", start)


def join(folder: str, name: str) -> str:
    if not folder or not name:
        return folder or name
    return folder + name if folder.endswith("/") else f"{folder}/{name}"


def parent(path: str) -> str:
    """Return the folder that holds `path`. Both "/" and "" are their own parents."""
    folder, slash, _ = path.rpartition("/")
    return folder or slash


def name(path: str) -> str:
    return path.rpartition("/")[2]


def lineage(folder: str) -> list[str]:
    """Return every folder from the top down to `folder`, both included."""
    folders = [folder]
    while (above := parent(folders[-1])) != folders[-1]:
        folders.append(above)
    return folders[::-1]


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return not folder or path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(path: str, folder: str) -> str:
    """Return the way from `folder` to `path`, with `..` where needed; "" when they are the same."""
    if is_within(path, folder):
        return path[len(folder) :].lstrip("/")
    return posixpath.relpath(f"/{path.lstrip('/')}", f"/{folder.lstrip('/')}")


def resolve(folder: str, reference: str) -> str:
    """Return where `reference` leads from `folder`, without following links."""
    path = posixpath.normpath(posixpath.join(folder, reference))
    return "" if path == "." else path


def escapes(path: str) -> bool:
    """Whether a resolved project path lies outside the project."""
    return path == ".." or path.startswith(("/", "../"))


def starting(ordered: list[str], prefix: str) -> range:
    """Return the places in a sorted list of the strings that start with `prefix`."""
    return range(bisect_left(ordered, prefix), bisect_left(ordered, prefix + "\U0010ffff"))
