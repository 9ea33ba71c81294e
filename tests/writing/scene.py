"""A small project, one run that uses every kind of change, and ways to disturb it."""

import os
import signal
import stat
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

import pytest

from syncd.commands import undo as undo_command
from syncd.files.change import Change
from syncd.files.tree import Content, Link
from syncd.writing.writer import Outcome, writing

STATE = ".syncd/.state"
INIT = [
    Change(".syncd/rules/main.md", None, b"Use tabs.\n"),
    Change(".syncd/config.toml", None, b"version = 1\n"),
    Change("AGENTS.md", b"Use tabs.\n", b"Generated.\n", handwritten=True),
    Change("CLAUDE.md", Link("AGENTS.md"), b"Generated.\n"),
    Change("GEMINI.md", b"Be brief.\n", Link("AGENTS.md"), handwritten=True),
    Change("empty/new/rule.md", None, b"New.\n"),
    Change("old/deep/rule.md", b"Old.\n", None, handwritten=True),
    Change("skill", Link("elsewhere"), None),
    Change("skill/run.sh", None, b"true\n", executable=True),
    Change("rules/one.md", b"One.\n", None),
    Change("rules", None, b"A file now.\n"),
]

Snapshot = dict[str, tuple[Content | None, int]]


def lay_out(root: Path) -> Path:
    """The project as it is before `INIT`."""
    (root / "empty").mkdir(parents=True)
    for change in INIT:
        if isinstance(change.before, Link):
            (root / change.path).symlink_to(change.before.target)
        elif change.before is not None:
            (root / change.path).parent.mkdir(parents=True, exist_ok=True)
            (root / change.path).write_bytes(change.before)
    for path, mode in {"AGENTS.md": 0o600, "GEMINI.md": 0o755, "old/deep": 0o750}.items():
        (root / path).chmod(mode)
    return root


def snapshot(root: Path, state: bool = True) -> Snapshot:
    """Every file, link and folder with its mode, git's own aside."""
    found: Snapshot = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name != ".git" and (state or name != ".state")]
        for path in (Path(folder, name) for name in folders + files):
            content = path.read_bytes() if path.is_file() else None
            found[path.relative_to(root).as_posix()] = (
                Link(os.readlink(path)) if path.is_symlink() else content,
                stat.S_IMODE(path.lstat().st_mode),
            )
    return found


def apply(root: Path, *changes: Change, command: str = "render") -> Outcome:
    with writing(str(root)) as writer:
        return writer.apply(command, changes)


def recover(root: Path) -> list[str]:
    with writing(str(root)) as writer:
        return writer.recovered


def undo(root: Path, dry_run: bool = False) -> int:
    return undo_command.run(str(root), dry_run)


def git(root: Path, *arguments: str) -> str:
    person = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", *person, *arguments]
    return subprocess.check_output(command, cwd=root, env=os.environ | settings, text=True)


def interrupt(root: Path, *changes: Change, after: int = 1) -> None:
    """Starts a run and presses Ctrl-C once some of its steps are done."""
    steps = iter(range(1, len(changes) + 1))

    def progress() -> None:
        if next(steps) == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), writing(str(root)) as writer:
        writer.apply("init", changes, progress)


def killed_at(point: int, work: Callable[[], object]) -> bool:
    """Does the work in a child that is killed before its nth write. False if it has fewer."""
    writes = {"_rename", "link", "mkdir", "rename", "rmdir", "symlink", "unlink", "write"}
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0

    def count(frame, event, function):
        nonlocal point
        name = {"call": frame.f_code.co_name, "c_call": getattr(function, "__name__", "")}
        if name.get(event) in writes and (point := point - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.setprofile(count)
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def in_namespace(work: Callable[[Path], None], folder: Path, *options: str) -> None:
    """Calls a test module's function under `unshare`, where mounts and rights are its own."""
    unshare = ["unshare", *options]
    if sys.platform != "linux" or subprocess.run([*unshare, "true"], check=False).returncode:
        pytest.skip("needs user namespaces")
    code = "import pathlib, runpy, sys; _, file, name, folder = sys.argv\n"
    code += "runpy.run_path(file)[name](pathlib.Path(folder))"
    command = [*unshare, sys.executable, "-c", code, work.__code__.co_filename, work.__name__]
    done = subprocess.run(
        [*command, folder], cwd=Path(__file__).parents[2], capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr.decode()
