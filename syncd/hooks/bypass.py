"""Notices that a hook manager has switched the installed commit hook off."""

import os
from contextlib import suppress

from syncd.hooks import MARK


def is_bypassed(top: str, root: str) -> bool:
    """Whether git skips our hook. Every `check` asks, so git runs only if there is a sign."""
    with suppress(OSError):
        if _is_suspect(f"{top}/.git"):
            from syncd.hooks.commit_hooks import CommitHooks

            return CommitHooks(top, root).are_bypassed()
    return False


def _is_suspect(git_folder: str) -> bool:
    """Whether our line is in some hook, while the pre-commit hook lacks it or is not used."""
    names = (name for name in os.listdir(f"{git_folder}/hooks") if not name.endswith(".sample"))
    marked = [name for name in names if MARK in _start(f"{git_folder}/hooks/{name}")]
    if "pre-commit" in marked:
        return "hookspath" in _start(f"{git_folder}/config").lower()
    return bool(marked)


def _start(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return file.read(2**16).decode(errors="replace")
