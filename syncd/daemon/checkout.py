"""What git is doing in a checkout, told from its own folder wherever that is possible."""

import os
import time
from contextlib import suppress
from pathlib import Path

from syncd.daemon.condition import Condition, waiting
from syncd.daemon.interest import stamp
from syncd.errors import SyncdError
from syncd.files.git import Git
from syncd.files.project import find_repository, git_folder

CALM = 0.2  # Seconds. One git command can rewrite the index several times, unlocked in between.
_BRIEF = 2.0  # A lock this young is not worth a word.
_MERGING = 10.0
_TABLES = "reftable/tables.list"
_OPERATIONS = {
    "rebase-merge": ("a rebase", "rebase --abort"),
    "rebase-apply/applying": ("`git am`", "am --abort"),
    "rebase-apply": ("a rebase", "rebase --abort"),
    "MERGE_HEAD": ("a merge", "merge --abort"),
    "CHERRY_PICK_HEAD": ("a cherry-pick", "cherry-pick --abort"),
    "REVERT_HEAD": ("a revert", "revert --abort"),
    # All that is left of a series once the commit that it stopped at is made.
    "sequencer/todo": ("a cherry-pick or revert", "cherry-pick --quit"),
}


class Checkout:
    def __init__(self, root: str) -> None:
        self._git, self.folder = Git(root, True), git_folder(find_repository(root) or root)

    def operation(self) -> Condition | None:
        stopped = self._age("MERGE_MSG") is not None  # Only then is it worth starting git.
        for name, (operation, way_out) in _OPERATIONS.items():
            in_table = stopped and name.endswith("_HEAD") and self._in_reftable(name)
            if in_table or self._age(name) is not None:
                return waiting(operation, f"Finish it, or run `git {way_out}`.")
        if (self._age("index.lock") or 0) > _BRIEF:
            hint = f"If no git is running, delete {self.folder}/index.lock."
            return waiting("a git command", hint)
        return None

    def is_stirring(self) -> bool:
        """Whether a short command may be under way."""
        changed = self._age("index")
        return self._age("index.lock") is not None or (changed is not None and changed < CALM)

    def index_stamp(self) -> int | None:
        return stamp(f"{self.folder}/index")

    def may_be_merging(self, head: str) -> bool:
        """Whether a merge has just begun. ORIG_HEAD is its only sign in its hooks, or a squash."""
        if (self._age(_TABLES) or _MERGING) < _MERGING:
            return self._in_reftable("ORIG_HEAD") == head
        with suppress(OSError):
            if (self._age("ORIG_HEAD") or _MERGING) < _MERGING:
                return Path(self.folder, "ORIG_HEAD").read_bytes().strip() == head.encode()
        return False

    def _in_reftable(self, name: str) -> str:
        """Return the commit of a mark such as ORIG_HEAD, where git keeps no file for it."""
        with suppress(SyncdError, OSError):
            if self._age(_TABLES) is not None:
                return self._git.commit(name)
        return ""

    def _age(self, name: str) -> float | None:
        try:
            return abs(time.time() - os.lstat(f"{self.folder}/{name}").st_mtime)
        except (OSError, ValueError):
            return None
