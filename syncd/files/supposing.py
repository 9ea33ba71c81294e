"""What git would ignore, if the ignore files were other than they are on the disk."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from syncd.files import paths
from syncd.files.git import Git


@dataclass(frozen=True)
class SupposingGit(Git):
    """Asks git what is ignored in a scratch folder that holds only the given ignore files."""

    prefix: str  # Of `folder`, from the top of the repository.
    ignores: Mapping[str, bytes] = field(compare=False)  # By path from that top.

    def run(self, *arguments: str, stdin: bytes = b"", fine: Sequence[int] = (0,)) -> bytes:
        if arguments[0] != "check-ignore":
            return super().run(*arguments, stdin=stdin, fine=fine)
        with tempfile.TemporaryDirectory() as scratch:
            for path, text in self.ignores.items():
                if not paths.escapes(paths.resolve("", path)):
                    Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
                    Path(scratch, path).write_bytes(text)
            folder = paths.join(scratch, self.prefix)
            os.makedirs(folder, exist_ok=True)
            places = []
            if self.in_repository:
                places = [f"--git-dir={self.place('--absolute-git-dir')}", f"--work-tree={scratch}"]
            return Git(folder, self.in_repository).run(*places, *arguments, stdin=stdin, fine=fine)
