"""The file system's events for a changing set of folders."""

import errno
import os
import sys
from collections.abc import Callable, Mapping
from itertools import islice

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from syncd.files import paths

MOST = 500  # Each watch takes a thread.
_KINDS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
    # Where the end of a save is reported, a log that grows beside an output need not be.
    events.FileClosedEvent if sys.platform == "linux" else events.FileModifiedEvent,
]
_LIMITS = {
    errno.ENOSPC: "the inotify watch limit is reached; raise fs.inotify.max_user_watches",
    errno.EMFILE: "the inotify instance limit is reached; raise fs.inotify.max_user_instances",
}


class Watches(events.FileSystemEventHandler):
    def __init__(self, deliver: Callable[[events.FileSystemEvent], None]) -> None:
        self._deliver = deliver
        self._observer = Observer()
        self._observer.start()
        self._active: dict[str, tuple[ObservedWatch, tuple[int, int]]] = {}
        self.shortfall = ""  # Why some folders are left to the sweep.

    def __len__(self) -> int:
        return len(self._active)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._deliver(event)

    def follow(self, wanted: Mapping[str, bool]) -> list[str]:
        """Takes folders, the most needed first, each with whether to go below it.

        Gives those that are newly watched.
        """
        identities = ((folder, _identity(folder)) for folder in wanted)
        there = {folder: identity for folder, identity in identities if identity}
        kept = dict(islice(there.items(), MOST))
        self.shortfall = f"there are more than {MOST} folders to watch" * (len(there) > MOST)
        for folder, (watch, identity) in list(self._active.items()):
            if kept.get(folder) != identity or watch.is_recursive != wanted[folder]:
                self._observer.unschedule(self._active.pop(folder)[0])
        added = []
        for folder in [folder for folder in kept if folder not in self._active]:
            below = wanted[folder]
            kinds = [*_KINDS, events.FileModifiedEvent] if below else _KINDS
            try:
                watch = self._observer.schedule(self, folder, recursive=below, event_filter=kinds)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except (OSError, RuntimeError) as error:  # RuntimeError: there is no thread to be had.
                self.shortfall = _LIMITS.get(getattr(error, "errno", 0), f"a watch failed: {error}")
                continue
            self._active[folder] = watch, kept[folder]
            added.append(folder)
        return added

    def forget(self, top: str) -> bool:
        """A folder that is made again can have its old inode number, and its watch is dead."""
        folders = [each for each in self._active if paths.is_within(each, top)]
        for folder in folders:
            self._observer.unschedule(self._active.pop(folder)[0])
        return bool(folders)

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join()


def _identity(folder: str) -> tuple[int, int] | None:
    try:
        found = os.stat(folder)
    except OSError:
        return None
    return found.st_dev, found.st_ino
