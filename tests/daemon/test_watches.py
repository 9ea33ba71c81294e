"""Where watchdog is silent, or stops, without saying so."""

import os
import signal
from pathlib import Path

import pytest

# File events come from inotify, and pass through the sieve of watchdog's emitter for macOS.
AS_ON_MACOS = """
import sys, unittest.mock, syncd.cli, syncd.daemon.watches as watches
sys.modules["_watchdog_fsevents"] = unittest.mock.Mock()
from watchdog.observers.fsevents import FSEventsEmitter
from watchdog.observers.inotify import InotifyEmitter
InotifyEmitter.queue_event = FSEventsEmitter.queue_event
InotifyEmitter._is_recursive_event = FSEventsEmitter._is_recursive_event
InotifyEmitter._absolute_watch_path = property(lambda self: self.watch.path)
watches.IS_MACOS = True
syncd.cli.main()
"""
FAILING = """
import syncd.cli, watchdog.observers.inotify as inotify
whole = inotify.{method}
def failing(self, event, **options):
    if "poison" in repr(event):
        raise RecursionError
    whole(self, event, **options)
inotify.{method} = failing
syncd.cli.main()
"""
# Root reads every folder, unless it gives that up: PR_CAPBSET_DROP of the two DAC capabilities.
UNPRIVILEGED = """
import ctypes, os, sys
for capability in (1, 2):
    ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)
os.execv(sys.executable, [sys.executable, "-m", "syncd", *sys.argv[1:]])
"""


def test_the_list_is_followed_in_a_folder_that_is_a_link(project, daemon, home, tmp_path):
    (tmp_path / "state").mkdir()
    (home / ".local/state").mkdir(parents=True, exist_ok=True)
    (home / ".local/state/syncd").symlink_to(tmp_path / "state")
    daemon.start("--all")

    project.ok("add")

    assert daemon.reaches("in-sync") == []


def test_a_change_to_the_list_that_the_kernel_dropped_is_found(project, daemon, home):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("the event queue is too long to fill")
    daemon.start("--all").until(lambda: "Watching" in daemon.log)
    daemon.process.send_signal(signal.SIGSTOP)
    for number in range(room + 1000):
        (home / f".local/state/syncd/noise{number % 2}").open("a").close()
    project.ok("add")

    daemon.process.send_signal(signal.SIGCONT)

    assert daemon.reaches("in-sync") == []


def test_a_new_folder_is_seen_on_macos(project, daemon):
    daemon.start(program=("-c", AS_ON_MACOS)).has_planned()

    project.write("new/AGENTS.md", "Mine.\n")

    daemon.until(lambda: project.exists("new/CLAUDE.md"))


@pytest.mark.parametrize(
    "method", ["InotifyWatchGroup.on_event", "InotifyEmitter.build_and_queue_event"]
)
def test_watching_goes_on_after_a_thread_has_died(project, daemon, method):
    daemon.start(program=("-c", FAILING.format(method=method))).has_planned()

    project.write(".syncd/rules/poison.tmp", "")

    daemon.until(lambda: "RecursionError" in daemon.log)
    for text in ("Use spaces.", "Use two spaces."):
        project.rule("style", text)
        daemon.writes(text)


def test_a_folder_that_could_not_be_read_is_watched_once_it_can(project, daemon, home):
    state = home / ".local/state/syncd"
    project.ok("add")
    state.chmod(0o300)
    daemon.start("--all", program=("-c", UNPRIVILEGED)).has_planned()
    shortfall = daemon.status()["daemon"]["shortfall"]

    state.chmod(0o700)
    daemon.has_planned()

    assert os.fspath(state) in shortfall and "Permission denied" in shortfall
    assert daemon.status()["daemon"]["shortfall"] == ""


def test_a_project_that_moved_and_left_a_link_is_watched(project, daemon, tmp_path):
    project.ok("add")
    project.root.symlink_to(moved := project.root.rename(tmp_path / "moved"))
    daemon.start("--all").has_planned()
    project.ok("add", str(moved))  # Both names share each watch, until one is removed.
    daemon.reaches("in-sync", type(project)(moved))
    project.ok("remove", str(moved))
    daemon.until(lambda: len(daemon.status()["projects"]) == 1)

    for _ in range(2):
        project.remove("CLAUDE.md")
        daemon.writes("Use tabs.")
