"""Tells `undo` of the commands that change the daemon's list or its service."""

import os
from collections.abc import Collection

from syncd.files.folders import USER_READER, source_folder, writer_root
from syncd.files.project import CONFIG, RULES, find_root
from syncd.writing import side_runs
from syncd.writing.state import STATE


def note(start: str, command: str, inverse: str, roots: Collection[str] = ()) -> None:
    """Notes the command in the project that it ran in, and in the `roots` that it was about."""
    for root in {find_root(start, (CONFIG, RULES, STATE)), *roots}:
        if root == source_folder():
            side_runs.note(writer_root(), command, f"{USER_READER.quoted(inverse)} takes it back.")
        elif os.path.isdir(root):
            side_runs.note(root, command, f"`syncd {inverse}` takes it back.")
