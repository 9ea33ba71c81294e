"""Hooks, settings and git's exclude file: the user's own, outside what a run may touch."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import syncd
from syncd.files import disk
from syncd.files.excluding import Section
from syncd.files.tree import Content
from syncd.writing.failures import refusing


def write(file: Path, text: str, mode: int = 0o666) -> None:
    """Replaces the file in one step. One that exists keeps its mode."""
    put(file, text.encode(errors="surrogateescape"), mode)


def put(file: Path, content: Content, mode: int) -> None:
    """As `write`, for bytes or a link."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}.syncd")
    try:
        disk.create(str(draft), content, mode)
        if isinstance(content, bytes):
            with suppress(FileNotFoundError):
                shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def program(private: bool) -> list[str]:
    """How a hook starts syncd. Only a file that git never adds may name this machine's Python.

    With -P, no module of the project can stand in for one of ours.
    """
    return [Path(sys.executable).as_posix(), "-P", "-m", "syncd"] if private else ["syncd"]


def if_installed(words: list[str], then: str, otherwise: str = "") -> str:
    """A line of shell that runs `words` where that program exists."""
    test = f"command -v {shlex.quote(words[0])} >/dev/null"
    if os.path.isabs(words[0]):  # Python is still there after `pip uninstall`.
        test += f" && [ -f {shlex.quote(Path(syncd.__file__).as_posix())} ]"
    return f"if {test}; then {shlex.join(words)}{then}; {otherwise and f'else {otherwise}; '}fi"


def exclude(section: Section, entries: Iterable[str]) -> None:
    """Have git's exclude file list just these entries for one checkout."""
    from filelock import FileLock

    with refusing(str(section.file)):
        section.file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(section.lock, timeout=30):
            write(section.file, section.text_with(entries))
