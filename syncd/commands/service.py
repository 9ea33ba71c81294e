"""`syncd service install` and `uninstall`."""

import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from syncd.daemon import records
from syncd.daemon.service import Command, Service, for_this_system
from syncd.errors import Refusal
from syncd.files import disk
from syncd.views import terminal
from syncd.views.terminal import one_line
from syncd.writing import settings_files
from syncd.writing.side_runs import note

_PATIENCE = 30.0  # Seconds. launchd kills a job that has not stopped by then.


def install(start: str) -> int:
    service = for_this_system()
    if failure := _failure(service.probe):
        raise Refusal(
            f"no {service.manager} is running for this user, so nothing was installed ({failure})",
            "Run this from a login session, or have your session start `syncd watch --all`.",
        )
    _clear(service)
    with _changing(service):  # launchd refuses a file that others can write.
        settings_files.create_anew(service.file, service.content, 0o644, service.folders)
    note(start, "service install", "service uninstall")
    terminal.say(one_line(f"Wrote {service.file}."))
    for command in service.start:
        if failure := _failure(command):
            hint = f"See `{service.log}`."
            if records.is_running():
                hint = f"Stop the `syncd watch` that is running, and install again. {hint}"
            raise Refusal(f"`{shlex.join(command)}` failed: {failure}", hint)
    terminal.say(service.started, "good")
    terminal.say(f"Run `syncd add` in each project. Its log: `{service.log}`.")
    return 0


def uninstall(start: str) -> int:
    service = for_this_system()
    with _changing(service):
        is_installed = disk.status(str(service.file)) is not None
    if not is_installed:
        terminal.say("The service is not installed.")
        return 0
    failure = _failure(service.stop)
    with _changing(service):
        settings_files.remove(service.file)
    note(start, "service uninstall", "service install")
    for command in service.tidy:
        _failure(command)
    terminal.say(one_line(f"Removed {service.file}. The list of projects is kept."))
    if failure and records.is_running():
        pid = records.status().get("pid")
        hint = f"Run `kill {pid}`." if pid else "Stop the `syncd watch` that is running."
        raise Refusal(f"{service.manager} did not stop the daemon: {failure}", hint)
    return 0


def _clear(service: Service) -> None:
    _failure(service.clear)
    deadline = time.monotonic() + _PATIENCE
    while service.lingers and not _failure(service.lingers) and time.monotonic() < deadline:
        time.sleep(0.2)
    if service.starts:
        settings_files.remove_folder(service.starts)


def _failure(command: Command) -> str:
    """Run the command. Return why it failed, if it did."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        return f"{command[0]}: {error.strerror}"
    cause = " ".join(done.stderr.split()) or f"status {done.returncode}"
    return cause if done.returncode else ""


@contextmanager
def _changing(service: Service) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"this cannot be changed: {error.strerror}"
        raise Refusal(message, "Check the folder's permissions.", str(service.file)) from None
