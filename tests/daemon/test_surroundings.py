"""The daemon among odd names, other locales, files that it may not read, and a full log."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from syncd.daemon import announcing, records
from tests.daemon.test_watches import UNPRIVILEGED

ODD = "a\nFORGED\rFORGED\x1b[2J\u2028FORGED\udce9"
SPELLED = r"a\nFORGED\rFORGED\x1b[2J\u2028FORGED\udce9"
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
CRASHING = """
import syncd.cli, syncd.daemon.worker as worker
def take(step):
    raise ValueError(step.root)
worker.take = take
syncd.cli.main()
"""


def syncd(*arguments, env=(), program=("-m", "syncd")):
    command = [sys.executable, *program, *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | dict(env), capture_output=True, errors="replace"
    )
    assert "Traceback" not in done.stderr
    return done


def moved(project, name):
    return type(project)(project.root.rename(project.root.with_name(name)))


def assert_inert(text):
    assert SPELLED in text.replace("\\\\", "\\")
    assert all(line.isprintable() and not line.startswith("FORGED") for line in text.split("\n"))


def test_no_name_forges_a_line(project, other, daemon):
    odd = moved(other, ODD)
    odd.write(f"{ODD}/AGENTS.md", "Never drop a table.\n")
    assert_inert(odd.ok("add").out)

    daemon.start("--all").until(daemon.notifications)

    assert_inert(daemon.log)
    assert_inert(project.run("status").out)
    *_, title, body = daemon.programs.calls("notify-send")[0]
    assert_inert(title)
    assert_inert(body)
    assert_inert(odd.ok("remove").out)


def test_no_name_forges_a_line_of_a_traceback(other, daemon):
    odd = moved(other, ODD)

    daemon.start(odd.root, program=("-c", CRASHING)).reaches("broken", odd)

    daemon.stop()
    assert_inert(daemon.log)
    assert f"ValueError('{odd.root.parent}/{SPELLED}')" in daemon.log.splitlines()
    daemon.log_file.write_text("")  # This traceback was meant.


@pytest.mark.parametrize(("shell", "service"), [({}, ASCII), (ASCII, {}), (ASCII, ASCII)])
def test_the_shell_and_the_daemon_need_not_share_a_locale(other, daemon, shell, service):
    cafe = moved(other, "café")
    assert syncd("add", cafe.root, env=shell).returncode == 0
    daemon.start("--all", env=service).reaches("in-sync", cafe)

    cafe.rule("style", "Écrivez en 日本語.")

    daemon.writes("Écrivez en 日本語.", project=cafe)
    status = syncd("status", "--format", "json", env=shell)
    assert [each["state"] for each in json.loads(status.stdout)["projects"]] == ["in-sync"]
    assert syncd("remove", cafe.root, env=shell).returncode == 0


def test_a_notification_that_the_locale_cannot_encode_is_sent(project, daemon):
    daemon.start(env=ASCII)

    project.rule("style", "Use tabs.", agents=["日本"])

    assert "日本" in os.fsencode(daemon.until(daemon.notifications)[0]).decode()


def test_the_folder_that_it_started_in_may_be_deleted(project, other, daemon):
    daemon.start(other.root, sweep="0.1")

    shutil.rmtree(project.root)
    daemon.until(lambda: not daemon.workers())
    other.rule("style", "Use spaces.")

    daemon.writes("Use spaces.", project=other)


@pytest.mark.parametrize(
    "path",
    [
        "..",
        ".",
        ".syncd",
        ".syncd/config.toml",
        ".syncd/rules",
        ".syncd/rules/api",
        ".syncd/rules/style.md",
    ],
)
def test_what_cannot_be_read_is_not_absent(other, daemon, tmp_path, path):
    (tmp_path / "above").mkdir()
    project = type(other)(other.root.rename(tmp_path / "above/project"))
    project.write("api/main.py", "")
    project.rule("api/db", "Never drop a table.", folder="api")
    project.ok("render")
    before = project.snapshot()
    daemon.start(project.root, sweep="0.2", program=("-c", UNPRIVILEGED))
    closed = (project.root / path).resolve()
    mode = closed.stat().st_mode

    closed.chmod(0)
    problems = daemon.reaches("broken", project)
    daemon.has_planned(project)
    closed.chmod(mode)

    assert project.snapshot() == before
    assert [each["code"] for each in problems] == ["error"]
    assert not re.search("paused|ejected|deleted|missing", daemon.log)
    assert daemon.reaches("in-sync", project) == []


@pytest.mark.parametrize("fault", ["file", "folder", "link", "nesting"])
@pytest.mark.parametrize("command", ["add", "remove", "status"])
def test_a_list_that_cannot_be_read_is_kept(project, other, tmp_path, fault, command):
    other.ok("add")
    file = records.projects_file()
    if fault == "link":  # As to a disk that is not mounted.
        file.unlink()
        file.symlink_to(tmp_path / "unmounted/projects.json")
    elif fault == "nesting":
        file.write_text("[" * 200_000)
    before = file.lstat().st_ino
    if fault in ("file", "folder"):
        (file if fault == "file" else file.parent).chmod(0)

    done = syncd("-C", other.root, command, program=("-c", UNPRIVILEGED))

    file.parent.chmod(0o700)
    assert done.returncode and "this cannot be" in done.stderr
    assert file.lstat().st_ino == before


@pytest.mark.parametrize("is_ours", [True, False])
def test_only_its_own_log_is_rotated(project, daemon, is_ours):
    records.log_file().parent.mkdir(parents=True)
    records.log_file().touch()
    if is_ours:
        daemon.log_file = records.log_file()
    old = daemon.log_file.with_name("daemon.log.1")
    daemon.start().reaches("in-sync")
    with daemon.log_file.open("a") as log:
        log.write("." * announcing.MAX_LOG + "\n")

    project.rule("style", "Use spaces.")
    daemon.until(lambda: "Wrote" in daemon.log)

    assert (len(daemon.log) < 1000, old.exists()) == (is_ours, is_ours)
    assert "Watching 1 project" in (old if is_ours else daemon.log_file).read_text()


def test_the_command_for_a_project_that_is_gone_takes_it_off_the_list(project, other, daemon):
    gone = moved(other, "bob's app")
    gone.ok("add")
    shutil.rmtree(gone.root)
    [problem] = daemon.start("--all").reaches("broken", gone)

    project.ok(*shlex.split(problem["hint"].split("`")[1])[1:])

    daemon.until(lambda: not daemon.status()["projects"])
