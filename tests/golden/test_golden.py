"""Replays each transcript in this folder, and compares all that syncd prints and writes.

In a transcript, the lines at the margin are the scenario and the indented ones are the result:

    # A comment.
    $ write PATH         makes a file of the `>` lines below it
    $ syncd render       runs in this process, with any `>` lines as its input
    $ cd, export, unset  hold for the steps that follow
    $ anything else      runs in `sh`, and must succeed

It starts in TMP/project, an empty repository, and the home folder is TMP/home.
`SYNCD_UPDATE_GOLDEN=1 pytest tests/golden` rewrites the results. Read the diff afterwards.
"""

import io
import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import syncd

HERE = Path(__file__).parent
STEP = re.compile(r"^\$ (.*)\n((?:>.*\n)*)(?:  .*\n)*", re.MULTILINE)
# What is not shown: git's data, and syncd's state, whose format tests/stored holds.
UNSHOWN = re.compile(r".*/\.git/(?!hooks\b|info\b).*|.*/\.state|home/\.local")


class Session:
    """Carries out the steps of one transcript."""

    def __init__(self, project, monkeypatch):
        self.project, self.monkeypatch = project, monkeypatch
        self.base, self.cwd = project.root.parent, project.root

    def replay(self, step):
        """Returns a step with its result."""
        command, quoted = step.groups()
        text = re.sub(r"(?m)^> ?", "", quoted).replace("TMP", str(self.base))
        result = self.carry_out(command.replace("TMP", str(self.base)), text)
        return f"$ {command}\n{quoted}" + "".join(f"  {self.neutral(line)}\n" for line in result)

    def carry_out(self, command, text):
        match shlex.split(command):
            case ["syncd", *arguments]:
                return self.run_syncd(arguments, text)
            case ["write", path]:
                self.project.write(self.cwd / re.sub("^~", os.environ["HOME"], path), text)
            case ["cd", folder]:
                self.cwd = (self.cwd / folder).resolve()
            case ["export", setting]:
                self.monkeypatch.setenv(*setting.split("=", 1))
            case ["unset", name]:
                self.monkeypatch.delenv(name)
            case _:
                done = subprocess.run(
                    command, shell=True, cwd=self.cwd, input=text.encode(), capture_output=True
                )
                assert done.returncode == 0, (command, done.stderr)
                return quote("out", done.stdout)
        return []

    def run_syncd(self, arguments, text):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        self.monkeypatch.chdir(self.cwd)
        before = self.files()
        result = self.project.run(*arguments, cwd=self.cwd)
        printed = [*quote("out", result.out.encode()), *quote("err", result.err.encode())]
        return [*printed, f"exit {result.code}", *describe_changes(before, self.files())]

    def files(self):
        """Maps each path to a link's target, or to a file's mode and bytes."""
        found = {}
        for folder, folders, files in os.walk(self.base):
            for name in folders + files:
                file = Path(folder, name)
                path = file.relative_to(self.base).as_posix()
                if UNSHOWN.fullmatch(path):
                    if name in folders:
                        folders.remove(name)
                    continue
                shown = re.sub("^home/", "~/", path).removeprefix("project/")
                if file.is_symlink():
                    found[shown] = os.readlink(file)
                elif name in files:
                    found[shown] = (stat.S_IMODE(file.stat().st_mode), file.read_bytes())
        return found

    def neutral(self, line):
        """Replaces what differs between machines and runs. Commit ids do not: dates are fixed."""
        line = line.replace(sys.executable, "PYTHON").replace(syncd.__path__[0], "PACKAGE")
        line = line.replace(str(self.base), "TMP").replace(str(self.base)[1:], "TMP")
        line = line.replace(f'"{version("syncd")}"', '"VERSION"')
        line = re.sub(r"\b(\d{6})-[0-9a-f]{8}\b", r"\1-RUN", line)
        return re.sub(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?([+-]\d\d:\d\d)?", "TIME", line)


def quote(label, content):
    """Returns the lines of some bytes, with all that is invisible spelled out."""
    text = content.decode(errors="backslashreplace")
    text = re.sub(r"[\x00-\x08\x0b-\x1f\ufeff]", lambda found: ascii(found[0])[1:-1], text)
    *lines, rest = text.split("\n")
    if rest:
        lines.append(f"{rest} (no newline)")
    return [f"{label}| {line}" if line else f"{label}|" for line in lines]


def describe_changes(before, after):
    """Yields each changed path with its whole content, or the path above that has the same."""
    shown = {}
    for path in sorted(before.keys() | after.keys()):
        old, new = before.get(path), after.get(path)
        if old == new:
            continue
        heading = f"{'created' if old is None else 'changed'} {path}"
        if new is None:
            yield f"removed {path}"
        elif isinstance(new, str):
            yield f"{heading} -> {new}"
        else:
            mode, content = new
            if mode != 0o644:
                heading += f" (mode {mode:o})"
            if shown.setdefault(content, path) == path:
                yield heading
                yield from quote("   ", content)
            else:
                yield f"{heading}, the same as {shown[content]}"


@pytest.fixture
def session(project, monkeypatch):
    home = project.root.with_name("home")
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("COLUMNS", "100")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", "2020-01-01T00:00:00Z")
    for template in ("hooks", "info"):  # They differ between versions of git.
        shutil.rmtree(project.root / ".git" / template, ignore_errors=True)
    umask = os.umask(0o022)
    yield Session(project, monkeypatch)
    os.umask(umask)


@pytest.mark.skipif(sys.platform != "linux", reason="Messages name Linux's folders.")
@pytest.mark.parametrize(
    "name", sorted(file.relative_to(HERE).as_posix() for file in HERE.rglob("*.txt"))
)
def test_transcript(session, name):
    expected = (HERE / name).read_text("utf-8")
    actual = STEP.sub(session.replay, expected)
    if os.environ.get("SYNCD_UPDATE_GOLDEN") == "1":
        (HERE / name).write_text(actual, "utf-8")
    else:
        assert actual == expected
