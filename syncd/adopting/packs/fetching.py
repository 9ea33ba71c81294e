"""Reads a pack from a repository's objects. With no checkout, no filter, hook or submodule runs."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from typing import NamedTuple

from syncd.adopting.packs.address import Address
from syncd.errors import InputError, UsageError
from syncd.files import paths
from syncd.files.git import MISLEADING_VARIABLES, split_batch
from syncd.files.project import RULES, SKILLS
from syncd.layers.inventory import classify
from syncd.layers.skill_places import inside_skills
from syncd.model.output import SHARED
from syncd.source import pack_files
from syncd.source.reader import MAX_RULES
from syncd.text import sums
from syncd.text.decoding import MAX_FILE

MAX_PACK = 64 * 2**20
USUAL_FOLDERS = (RULES, "rules")
_RUN_NOTHING = ("-c", f"core.hooksPath={os.devnull}", "-c", "protocol.ext.allow=never")
# A hook of the project's sets these, and they would lead git to the project's own repository.
_OF_ONE_REPOSITORY = re.compile(
    "GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|SHALLOW_FILE|.*OBJECT_DIRECTOR.*)"
)


class Fetched(NamedTuple):
    commit: str
    folder: str
    files: dict[str, bytes]
    left_out: list[str]  # Symlinks and submodules.
    skills: list[str]  # Their folders. They are left out too.


class _Entry(NamedTuple):
    mode: str
    name: str
    size: int


def fetch(address: Address, ref: str, folder: str | None) -> Fetched:
    """Fetch the pack in `folder`: by default the first usual one that exists, else the top."""
    if ref.startswith("-") or not ref.isprintable():
        raise UsageError(f"`{ref}` is not a branch, tag or commit")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        clone = _Clone(address, scratch)
        commit = clone.commit(ref)
        tree = clone.tree(commit)
        if folder is None:
            used = (each for each in USUAL_FOLDERS if any(paths.is_within(p, each) for p in tree))
            folder = next(used, "")
        inside = {paths.relative(p, folder): e for p, e in tree.items() if _is_in(p, folder)}
        plain = {path: entry for path, entry in inside.items() if entry.mode.startswith("100")}
        skills = inside_skills(plain)
        files = _chosen({p: entry for p, entry in plain.items() if p not in skills}, clone.blobs)
        if not any(map(pack_files.may_be_rule, files)):
            message = f"{address.public} has no rules in {folder or 'its top folder'}"
            hint = "Give the folder of .md files: --dir."
            if skills:
                hint = f"A pack holds no skills: copy those to {SKILLS}/. {hint}"
            raise UsageError(f"{message} at {commit[:7]}", hint)
        licences = (p for p in tree if pack_files.LICENCE.fullmatch(p) and p not in inside)
        files |= clone.blobs({p: tree[p] for p in licences if tree[p].mode.startswith("100")})
    left_out = sorted(inside.keys() - plain.keys())
    return Fetched(commit, folder, files, left_out, sorted({*skills.values()}))


def _is_in(path: str, folder: str) -> bool:
    """Whether to take the file. Dot files would be settings of git and the agents here."""
    below = paths.relative(path, folder) if paths.is_within(path, folder) else ""
    return bool(below) and below.isprintable() and "/." not in f"/{below}" and "\\" not in below


def _chosen(
    entries: dict[str, _Entry], read: Callable[[dict[str, _Entry]], dict[str, bytes]]
) -> dict[str, bytes]:
    """Return the rules, the files that they name, and the licence.

    Agents would load a file such as AGENTS.md from the pack's folder, whatever the config says.
    """
    usable = {path: entry for path, entry in entries.items() if not classify(path)}
    files = read({path: entry for path, entry in usable.items() if pack_files.may_be_rule(path)})
    if not files and SHARED in entries:
        files = read({"overview.md": entries[SHARED]})
    named = {target for path in files for target, _ in pack_files.named_by(path, files[path])}
    wanted = named.union(filter(pack_files.LICENCE.fullmatch, usable)) - files.keys()
    return files | read({path: usable[path] for path in sorted(wanted) if path in usable})


class _Clone:
    def __init__(self, address: Address, scratch: str) -> None:
        self._address, self._scratch, self._folder = address, scratch, scratch

    def commit(self, ref: str) -> str:
        """Fetch `ref` and return its commit. Fetch the whole history only where that is needed."""
        is_hash = re.fullmatch("[0-9a-f]{7,64}", ref)
        branch = [f"--branch={ref}"] if ref else []
        failure = None if is_hash else self._clone("tip", "--depth=1", *branch)
        may_help = is_hash or (failure and re.search("shallow|not found in upstream", failure))
        if failure := self._clone("whole") if may_help else failure:
            hint = "Check that `git clone` can read it. For a folder of a repository, use --dir."
            raise UsageError(f"git cannot fetch {self._address.public}: {failure}", hint)
        name = ref if may_help and ref else "HEAD"
        found = self._git("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}")
        if found.returncode:
            what = f"no branch, tag or commit `{ref}`" if ref else "no default branch with a commit"
            raise UsageError(f"{self._address.public} has {what}", "Name one with --ref.")
        return found.stdout.decode().strip()

    def _clone(self, name: str, *options: str) -> str | None:
        """Clone the repository, and return git's complaint, if any."""
        target = os.path.join(self._scratch, name)
        plain = ("--quiet", "--bare", "--no-local", "--template=")
        done = self._git("clone", *plain, *options, "--", self._address.for_git, target)
        if done.returncode:
            return self._address.scrubbed(" ".join(os.fsdecode(done.stderr).split())) or "it failed"
        self._folder = target
        return None

    def tree(self, commit: str) -> dict[str, _Entry]:
        listed = os.fsdecode(self._output("ls-tree", "-r", "-l", "-z", commit))
        return {
            path: _Entry(mode, name, int(size or 0))
            for mode, name, size, path in re.findall(r"(\d+) \w+ (\w+) +(\d*)-?\t([^\0]+)", listed)
        }

    def blobs(self, entries: dict[str, _Entry]) -> dict[str, bytes]:
        for path, entry in entries.items():
            if entry.size > MAX_FILE:
                raise InputError("this file of the pack is larger than 4 MiB, the limit", "", path)
        if len(entries) > MAX_RULES or sum(each.size for each in entries.values()) > MAX_PACK:
            message = f"the pack has more than {MAX_RULES:,} files or 64 MiB, the limits"
            raise InputError(message, "Take a part of it with --dir.")
        asked = "".join(f"{entry.name}\n" for entry in entries.values()).encode()
        found = split_batch(self._output("cat-file", "--batch", stdin=asked), len(entries))
        return {path: sums.with_lf(blob or b"") for path, blob in zip(entries, found, strict=True)}

    def _output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        done = self._git(*arguments, stdin=stdin)
        if done.returncode:
            raise UsageError(f"git failed: {os.fsdecode(done.stderr).strip()}")
        return done.stdout

    def _git(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        env = {key: text for key, text in os.environ.items() if not _OF_ONE_REPOSITORY.match(key)}
        env = {key: text for key, text in env.items() if key not in MISLEADING_VARIABLES}
        env["LC_ALL"] = "C"
        if unattended := not is_attended():
            env["GIT_TERMINAL_PROMPT"] = "0"
        place: Sequence[str] = () if arguments[0] == "clone" else (f"--git-dir={self._folder}",)
        return subprocess.run(
            ["git", *_RUN_NOTHING, *place, *arguments],
            cwd=self._scratch,
            env=env,
            input=stdin,
            capture_output=True,
            start_new_session=unattended,  # With no terminal to open, ssh cannot ask either.
        )


def is_attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
