"""The hook's private files, in the user's state folder."""

import os


def place(name: str = "") -> str:
    """Return the path of one file. The folder is alike on every system, and quick to find."""
    moved = os.environ.get("XDG_STATE_HOME", "")
    state = moved if os.path.isabs(moved) else os.path.expanduser("~/.local/state")
    return f"{state}/syncd/live/{name}"
