"""Lets only one of two hooks judge a write: that of `connect`, or that of `hook install`."""

import os
import time

from syncd.live import store

SAME_CALL = 60  # Seconds within which an agent has run all its hooks for one event.


def claim(event: bytes, hook: str) -> bool:
    """Return whether this hook is to judge the event. In doubt it is: twice beats never."""
    name = f"{store.digest(event.strip())}.claim"
    path = store.place(name)
    try:
        try:
            os.symlink(hook, path)  # Made in one step, with its content.
        except FileExistsError:
            if os.readlink(path) != hook:
                is_fresh = time.time() - os.lstat(path).st_mtime < SAME_CALL
                store.remove(name)
                return not is_fresh
    except OSError:
        pass
    return True
