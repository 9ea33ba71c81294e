"""What syncd asks git. Nothing here changes a repository."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from syncd.errors import UsageError

COMMITS = 200  # How far back the versions of a file are looked for.


class Listing(NamedTuple):
    """Paths from the folder that git ran in. A folder that git does not enter ends in a slash."""

    tracked: Set[str]  # In git's order, in which a pass over them, or a sort, is much quicker.
    untracked: frozenset[str]  # Those that git would add.
    ignored: tuple[str, ...]
    unmerged: frozenset[str]
    sparse: frozenset[str]  # Tracked, but left out of this checkout.


@dataclass(frozen=True)
class Git:
    folder: str
    in_repository: bool

    def listing(self, meanwhile: Callable[[], object] = lambda: None) -> Listing:
        """`meanwhile` is called while git walks the folders."""
        files = ("ls-files", "-z", "--others", "--exclude-standard")
        with (
            self._started(*files, "--cached", "-t") as visible,
            self._started(*files, "--ignored", "--directory") as ignored,
        ):
            meanwhile()
            tagged, hidden = "\0" + os.fsdecode(_finish(visible)), _names(_finish(ignored))

        def having(tag: str) -> list[str]:
            return re.findall(f"\0{tag} ([^\0]+)", tagged)

        untracked, unmerged, sparse = (frozenset(having(tag)) for tag in (r"\?", "M", "S"))
        return Listing(ordered_set(having("[HSM]")), untracked, tuple(hidden), unmerged, sparse)

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that git would not add. They need not exist."""
        # With "./", a name that starts with a colon is not read as pathspec magic.
        asked = os.fsencode("".join(f"./{path}\0" for path in paths))
        if not asked:
            return set()
        found = self.run("check-ignore", "-z", "--stdin", "--no-index", stdin=asked, fine=(0, 1))
        return {name.removeprefix("./") for name in _names(found)}

    def ignored_folders(self, folders: Collection[str]) -> set[str]:
        """Those of the folders that git would not enter. They need not exist."""
        asked = os.fsencode("".join(f"./{folder}/\0" for folder in folders))
        arguments = ("check-ignore", "-z", "--stdin", "--no-index", "--verbose")
        found = _names(self.run(*arguments, stdin=asked, fine=(0, 1))) if asked else []
        # Asked about `a/`, git also answers with `a/*`, which leaves the folder itself open.
        matches = zip(found[2::4], found[3::4], strict=True)
        shut = {name[2:-1] for pattern, name in matches if re.fullmatch("[^!].*/", pattern)}
        return shut | self.ignored(folders)

    def blobs(self, names: Sequence[str]) -> list[bytes | None]:
        """The contents of objects such as `HEAD:./path`; None for each that is not a blob."""
        if not self.in_repository or not names:
            return [None] * len(names)
        asked = "".join(name.replace("\n", "?") + "\n" for name in names)
        return split_batch(
            self.run("cat-file", "--batch", "--buffer", stdin=os.fsencode(asked)), len(names)
        )

    def versions(self, path: str) -> list[tuple[str, bytes]]:
        """The file in the index (""), then in each of the latest commits that changed it."""
        if not self.in_repository:
            return []
        log = ("rev-list", f"--max-count={COMMITS}", "--full-history", "--ignore-missing", "HEAD")
        commits = ["", *self.run("--literal-pathspecs", *log, "--", path).decode().split()]
        blobs = self.blobs([f"{commit}:./{path}" for commit in commits])
        return [(commit, blob) for commit, blob in zip(commits, blobs, strict=True) if blob]

    def commit(self, name: str) -> str:
        """The commit of a name such as HEAD. Empty without a repository or such a commit."""
        asked = ("rev-parse", "--quiet", "--verify", name)
        return self.run(*asked, fine=(0, 1)).decode().strip() if self.in_repository else ""

    def place(self, *question: str) -> str:
        """The real path that `git rev-parse` answers with, as to `--git-path hooks`."""
        answer = os.fsdecode(self.run("rev-parse", *question)).removesuffix("\n")
        return os.path.realpath(os.path.join(self.folder, answer))

    def index(self) -> dict[str, tuple[str, str]]:
        """The mode and object name of each staged file."""
        entries = re.findall(
            r"(\d+) (\w+) \d\t([^\0]+)", os.fsdecode(self.run("ls-files", "-z", "--stage"))
        )
        return {path: (mode, name) for mode, name, path in entries}

    def run(self, *arguments: str, stdin: bytes = b"", fine: Sequence[int] = (0,)) -> bytes:
        with self._started(*arguments) as process:
            return _finish(process, stdin, fine)

    @contextmanager
    def _started(self, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
        if self.in_repository:
            with _start(self.folder, arguments) as process:
                yield process
            return
        # An empty repository elsewhere lets git list a plain folder, ignore files included.
        with tempfile.TemporaryDirectory() as empty:
            _finish(_start(empty, ["init", "--quiet", "--bare", "--template="]))
            borrowed = [f"--git-dir={empty}", "--work-tree=.", *arguments]
            with _start(self.folder, borrowed) as process:
                yield process


def ordered_set(names: Iterable[str]) -> Set[str]:
    return dict.fromkeys(names).keys()


def split_batch(answer: bytes, count: int) -> list[bytes | None]:
    """The blobs in what `git cat-file --batch` has printed."""
    blobs: list[bytes | None] = []
    at = 0
    for _ in range(count):
        start = answer.index(b"\n", at) + 1
        header = re.fullmatch(rb"\w+ (\w+) (\d+)\n", answer[at:start])
        at = start + int(header[2]) + 1 if header else start
        blobs.append(answer[start : at - 1] if header and header[1] == b"blob" else None)
    return blobs


def anchored(path: str) -> str:
    """The line of an ignore file that matches just this path."""
    return "/" + re.sub(r"[*?\[\\]| $", r"\\\g<0>", path)


def _start(folder: str, arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    # A hook in a worktree inherits GIT_DIR, with which git takes any folder for the top.
    env = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        return subprocess.Popen(
            ["git", *arguments], cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=pipe
        )
    except FileNotFoundError:
        raise UsageError("syncd needs git, which is not on the PATH", "Install git.") from None


def _finish(
    process: "subprocess.Popen[bytes]", stdin: bytes = b"", fine: Sequence[int] = (0,)
) -> bytes:
    output, errors = process.communicate(stdin)
    if process.returncode not in fine:
        raise UsageError(f"git failed: {os.fsdecode(errors).strip()}")
    return output


def _names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
