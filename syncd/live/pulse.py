"""When each agent's hook last ran, and its last fault, for `syncd status`."""

import os

from syncd.live import store


def last_run(agent: str) -> float | None:
    """Return the time, in seconds since the epoch. None if it never ran."""
    try:
        return os.stat(store.place(f"{agent}.ran")).st_mtime
    except OSError:
        return None


def last_fault(agent: str) -> tuple[float, str] | None:
    """Return the time and the cause, in one line."""
    path = store.place(f"{agent}.fault")
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return os.stat(path).st_mtime, file.read()
    except OSError:
        return None


def note_run(agent: str) -> None:
    os.close(store.create(f"{agent}.ran"))


def note_fault(agent: str, cause: str) -> None:
    with open(store.create(f"{agent}.fault"), "w", encoding="utf-8", errors="replace") as file:
        file.write(" ".join(cause.split())[:500])
