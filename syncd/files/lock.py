"""One writer at a time in a project."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from syncd.errors import Refusal

PATIENCE = 10.0  # Seconds.


@contextmanager
def locked(root: str) -> Iterator[None]:
    """Hold the project's lock. It leaves no file there, and ends however the process ends."""
    with ExitStack() as held:
        try:
            if not _lock_folder(root, held):
                _lock_file(root, held)
        except TimeoutError:
            raise Refusal(
                f"another syncd is writing to this project, and {PATIENCE:g} s was not enough"
                " for it to finish",
                "Wait for it or stop it, then run the command again.",
            ) from None
        yield


def _lock_folder(root: str, held: ExitStack) -> bool:
    """Lock the folder itself. Return False where that is impossible, as on Windows and NFS."""
    if sys.platform == "win32":
        return False
    import fcntl

    descriptor = os.open(root, os.O_RDONLY)
    held.callback(os.close, descriptor)
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise TimeoutError from None
            time.sleep(0.02)
        except OSError:
            return False
        else:
            return True


def _lock_file(root: str, held: ExitStack) -> None:
    import hashlib
    import tempfile

    from filelock import FileLock

    name = f"syncd-{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}.lock"
    held.enter_context(FileLock(os.path.join(tempfile.gettempdir(), name), timeout=PATIENCE))
