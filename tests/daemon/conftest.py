import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

DEADLINE = 90
NEVER = "3600"  # As a sweep: what a test then sees came from events.
RECORDER = """#!{python}
import json, os, sys
with open(sys.argv[0] + ".calls", "a") as calls:
    calls.write(json.dumps(sys.argv[1:]) + "\\n")
if os.environ.get("FAIL_ON") in sys.argv:
    sys.exit("it went wrong")
"""


class Programs:
    """Stand-ins on the PATH that record their arguments."""

    def __init__(self, folder):
        self.folder = folder

    def add(self, name):
        (self.folder / name).write_text(RECORDER.format(python=sys.executable))
        (self.folder / name).chmod(0o755)

    def calls(self, name):
        file = self.folder / f"{name}.calls"
        return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


class Daemon:
    """A real `syncd watch` process, asked about through `syncd status`."""

    def __init__(self, project, programs, log_file):
        self.project, self.programs, self.log_file = project, programs, log_file
        self.process = None

    def start(self, *arguments, sweep=NEVER, env=(), program=("-m", "syncd")):
        command = [sys.executable, *program, "watch", "--sweep", sweep, *map(str, arguments)]
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                command, cwd=self.project.root, stdout=log, stderr=log, env=os.environ | dict(env)
            )
        self.until(lambda: self.status()["daemon"]["pid"] == self.process.pid)
        self.until(lambda: all(p["plans"] or p["problems"] for p in self.status()["projects"]))
        return self

    def stop(self):
        self.process.terminate()
        self.process.send_signal(signal.SIGCONT)
        return self.process.wait(DEADLINE)

    @property
    def log(self):
        return self.log_file.read_text()

    def status(self):
        asker = type(self.project)(self.log_file.parent)
        return json.loads(asker.run("status", "--format", "json").out)

    def of(self, project=None):
        root = str((project or self.project).root)
        return next((each for each in self.status()["projects"] if each["path"] == root), {})

    def until(self, condition):
        deadline = time.monotonic() + DEADLINE
        while not (result := condition()):
            assert time.monotonic() < deadline, self.log
            assert self.process.poll() is None, self.log
            time.sleep(0.03)
        return result

    def reaches(self, state, project=None):
        """Gives the problems."""
        found = self.until(lambda: (now := self.of(project)).get("state") == state and now)
        return found["problems"]

    def writes(self, text, path="CLAUDE.md", project=None):
        project = project or self.project

        def is_there():
            try:
                return text in project.read(path)
            except FileNotFoundError:
                return False

        self.until(is_there)

    def has_planned(self, project=None):
        """Returns after a plan that began after this call, so that tests can show inaction."""
        for _ in range(2):
            plans = self.of(project)["plans"]
            self.process.send_signal(signal.SIGHUP)
            self.until(lambda plans=plans: self.of(project)["plans"] > plans)

    def notifications(self):
        return [call[-1] for call in self.programs.calls("notify-send")]

    def workers(self):
        pid = self.process.pid
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """No test reaches the real desktop or service manager."""
    if sys.platform != "linux":
        pytest.skip("these tests read /proc and stand in for Linux programs")
    found = Programs(tmp_path / "bin")
    found.folder.mkdir()
    for name in ("notify-send", "systemctl", "launchctl"):
        found.add(name)
    monkeypatch.setenv("PATH", f"{found.folder}{os.pathsep}{os.environ['PATH']}")
    for name in ("NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.delenv(name, raising=False)
    return found


def _prepared(project):
    project.rule("style", "Use tabs.")
    project.rule("tests", "Write tests.")
    project.ok("render")
    project.commit()
    return project


@pytest.fixture
def daemon(project, programs, tmp_path):
    """Not yet started. `project` has two rules, rendered and committed."""
    running = Daemon(_prepared(project), programs, tmp_path / "daemon.log")
    yield running
    if running.process:
        running.stop()
        assert "Traceback" not in running.log, running.log


@pytest.fixture
def other(project, tmp_path):
    return _prepared(type(project).create(tmp_path / "other"))
