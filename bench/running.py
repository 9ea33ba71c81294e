"""A watcher as a child process with a scratch home, measured through /proc."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

SYNCD = (sys.executable, "-m", "syncd")


class Home:
    def __init__(self, folder: Path, programs: Sequence[Path] = ()) -> None:
        self.folder = folder
        path = os.pathsep.join([*map(str, programs), os.environ["PATH"]])
        self.env = {"HOME": str(folder), "PATH": path, "GIT_CONFIG_NOSYSTEM": "1"}

    def run(
        self, root: Path, *command: str, check: bool = True
    ) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(command, cwd=root, env=self.env, capture_output=True, check=check)

    def status(self) -> Any:
        return json.loads(
            self.run(self.folder, *SYNCD, "status", "--format=json", check=False).stdout
        )

    @contextmanager
    def watcher(self, root: Path, *command: str) -> Iterator["Watcher"]:
        log = self.folder / f"{root.name}.log"
        with (
            log.open("wb") as file,
            subprocess.Popen(command, cwd=root, env=self.env, stdout=file, stderr=file) as process,
        ):
            try:
                yield Watcher(process.pid, log)
            finally:
                process.terminate()


class Watcher:
    def __init__(self, pid: int, log: Path) -> None:
        self.pid, self.log = pid, log

    def children(self) -> list[int]:
        listed = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text()
        return list(map(int, listed.split()))

    def resident(self) -> tuple[float, float]:
        """MiB of the process, and of its children. Pages that they share count in both."""
        return _resident(self.pid), sum(map(_resident, self.children()))

    def cpu(self) -> float:
        """Seconds used by its threads and by children that have ended."""
        ended = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[13:15]
        own_clock = (~self.pid << 3) | 2  # As clock_getcpuclockid gives it.
        return time.clock_gettime(own_clock) + sum(map(int, ended)) / os.sysconf("SC_CLK_TCK")

    def watches(self) -> int:
        count = 0
        for file in Path(f"/proc/{self.pid}/fdinfo").iterdir():
            with suppress(FileNotFoundError):
                count += file.read_text().count("inotify wd:")
        return count


def _resident(pid: int) -> float:
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20
    return 0


def until(condition: Callable[[], object], pause: float = 0.002) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the watcher did not get there in ten minutes")
        time.sleep(pause)


def holds(file: Path, text: str) -> bool:
    try:
        return text in file.read_text()
    except FileNotFoundError:
        return False
