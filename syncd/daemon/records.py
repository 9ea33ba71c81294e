"""The user's own files: the list of projects, the daemon's lock and its last status."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from syncd.daemon import status_shape
from syncd.errors import InputError, Refusal, UsageError
from syncd.user.folders import state_folder


def projects_file() -> Path:
    return state_folder() / "projects.json"


def projects() -> list[str]:
    hint = "Mend the file, or delete it and run `syncd add` in each project."
    try:
        roots = json.loads(projects_file().read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError) as error:
        raise InputError(f"this cannot be read: {error}", hint, str(projects_file())) from None
    if not isinstance(roots, list) or not all(map(_is_root, roots)):
        raise InputError("this is not a list of absolute paths", hint, str(projects_file()))
    return list(dict.fromkeys(map(os.path.normpath, roots)))


def _is_root(entry: object) -> bool:
    return isinstance(entry, str) and os.path.isabs(entry) and "\0" not in entry


@contextmanager
def editing_projects() -> Iterator[list[str]]:
    with _writable(), _lock("projects.lock", patience=10) as held:
        if not held:
            raise Refusal("another syncd is changing the list of projects", "Try again.")
        roots = projects()
        yield roots
        _save(projects_file(), sorted(set(roots)))


@contextmanager
def only_daemon() -> Iterator[None]:
    # `is_running` takes the lock for an instant, hence the patience.
    with _lock("daemon.lock", patience=1) as held:
        if not held:
            process = f", as process {pid}" if (pid := status().get("pid")) else ""
            raise Refusal(
                f"a daemon is already running for this user{process}",
                "See `syncd status`. `syncd add` gives it a project.",
            )
        yield


def is_running() -> bool:
    if not (state_folder() / "daemon.lock").exists():
        return False
    with _lock("daemon.lock", patience=0, shared=True) as held:
        return not held


def status() -> dict[str, Any]:
    """What the daemon said last, whether or not it is still running. Empty if that is damaged."""
    with suppress(OSError, ValueError, RecursionError):
        found: dict[str, Any] = json.loads((state_folder() / "status.json").read_bytes())
        if status_shape.fits(found):
            return found
    return {}


def save_status(value: dict[str, Any]) -> None:
    _save(state_folder() / "status.json", value)


def _save(file: Path, value: object) -> None:
    draft = file.with_suffix(".tmp")
    draft.write_text(json.dumps(value, indent=2) + "\n")
    draft.replace(file)


@contextmanager
def _writable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Make it writable, or set XDG_STATE_HOME."
        raise Refusal(
            f"this cannot be written: {error.strerror}", hint, str(state_folder())
        ) from None


@contextmanager
def _lock(name: str, patience: float, shared: bool = False) -> Iterator[bool]:
    """A record lock: unlike `flock`, it is not kept alive by a forked worker."""
    if sys.platform == "win32":
        raise UsageError("the daemon runs on Linux and macOS only", "Use `syncd render`.")
    import fcntl

    with _writable():
        state_folder().mkdir(0o700, parents=True, exist_ok=True)
        file = (state_folder() / name).open("a+")
    deadline = time.monotonic() + patience
    with file:
        while True:
            try:
                fcntl.lockf(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
                held = True
            except (BlockingIOError, PermissionError):
                held = False
            if held or time.monotonic() >= deadline:
                break
            time.sleep(0.02)
        yield held
