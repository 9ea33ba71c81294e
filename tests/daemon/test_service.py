"""`service install` against stand-ins for the managers, and systemd's own verdict on the unit."""

import os
import plistlib
import re
import shutil
import subprocess
import sys
import time
from functools import partial
from importlib.resources import files
from types import SimpleNamespace

import pytest

from syncd.daemon import service

UNIT = ".config/systemd/user/syncd.service"
AGENT = "Library/LaunchAgents/dev.syncd.daemon.plist"
# A job is still there for a while after `bootout`, and cannot be loaded again until it is gone.
SLOW_TO_UNLOAD = """
asked = open(sys.argv[0] + ".calls").read().count('"print", "gui/%d/' % os.getuid())
if sys.argv[1] == "print" and sys.argv[2].endswith("daemon") and asked > 2:
    sys.exit("Could not find service")
if sys.argv[1] == "bootstrap" and asked <= 2:
    sys.exit("Bootstrap failed: 5: Input/output error")
"""


def verify(unit, tmp_path):
    """Gives systemd's own account of the unit, once it has found no fault."""
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed")
    command = ["systemd-analyze", "--user", "--man=no", "verify", str(unit)]
    env = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0 and "syncd.service" not in done.stderr, done.stderr
    env["SYSTEMD_LOG_LEVEL"] = "debug"
    return subprocess.run(command, env=env, capture_output=True, text=True).stdout


def test_systemd_accepts_the_shipped_unit(tmp_path):
    assert "Type: notify" in verify(files("syncd.systemd") / "syncd.service", tmp_path)


def test_the_unit_outlives_its_worker_and_gives_up_on_a_start_that_always_fails(tmp_path):
    unit = files("syncd.systemd") / "syncd.service"
    number = {key: int(n) for key, n in re.findall(r"(?m)^(\w+)=(\d+)$", unit.read_text())}

    assert "OOMPolicy: continue" in verify(unit, tmp_path)
    assert number["RestartSec"] * number["StartLimitBurst"] < number["StartLimitIntervalSec"]


def test_the_unit_does_not_follow_the_shells_config_folder(project, home, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("FAIL_ON", "reset-failed")  # As for a unit that was never loaded.

    project.ok("service", "install")

    assert f"XDG_CONFIG_HOME={tmp_path}/config" in (home / UNIT).read_text()
    assert not (tmp_path / "config").exists()


@pytest.mark.parametrize("name", ["plain", "a b 100%h ${HOME} ; é", "it's \"a\\b\nUser=x"])
def test_systemd_reads_back_any_path(project, home, tmp_path, monkeypatch, name):
    python = tmp_path / name / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("XDG_STATE_HOME", str(python.parent))

    project.ok("service", "install")

    assert f"Environment: XDG_STATE_HOME={python.parent}\n" in verify(home / UNIT, tmp_path)
    assert "\nUser=" not in (home / UNIT).read_text()


def test_the_service_ignores_what_the_users_git_does(project, home, programs, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "git.conf"))

    project.ok("service", "install")

    assert f"GIT_CONFIG_GLOBAL={home}/git.conf" in (home / UNIT).read_text()


def test_install_enables_and_uninstall_removes(project, home, programs):
    project.ok("service", "install")
    project.ok("service", "install")
    assert '"-m" "syncd" "watch" "--all"' in (home / UNIT).read_text()

    project.ok("service", "uninstall")

    assert [" ".join(call) for call in programs.calls("systemctl")[-6:]] == [
        "--user reset-failed syncd.service",
        "--user daemon-reload",
        f"--user enable {home / UNIT}",
        "--user restart syncd.service",
        "--user disable --now syncd.service",
        "--user daemon-reload",
    ]
    assert not (home / UNIT).exists()
    assert "not installed" in project.ok("service", "uninstall").out


@pytest.mark.parametrize("variable", [("FAIL_ON", "show"), ("PATH", "/nonexistent")])
def test_without_a_user_systemd_it_says_what_to_do(project, home, monkeypatch, variable):
    monkeypatch.setenv(*variable)

    result = project.run("service", "install")

    assert (result.code, (home / UNIT).exists()) == (1, False)
    assert "no systemd is running for this user" in result.err
    assert "syncd watch --all" in result.err


def test_a_failed_start_points_to_the_log(project, monkeypatch):
    monkeypatch.setenv("FAIL_ON", "restart")

    result = project.run("service", "install")

    assert result.code == 1
    assert "it went wrong" in result.err and "journalctl --user -u syncd" in result.err


def test_on_macos_it_is_a_launchd_agent(project, home, programs, monkeypatch, request):
    python = "/Apps & <Tools>/python"
    monkeypatch.setattr(service, "IS_MACOS", True)
    monkeypatch.setattr(service, "sys", SimpleNamespace(executable=python))
    with (programs.folder / "launchctl").open("a") as launchctl:
        launchctl.write(SLOW_TO_UNLOAD)
    request.addfinalizer(partial(os.umask, os.umask(0o002)))

    assert "The daemon starts now" in project.ok("service", "install").out

    assert (home / AGENT).stat().st_mode & 0o022 == 0
    assert programs.calls("launchctl")[-2] == ["enable", f"gui/{os.getuid()}/dev.syncd.daemon"]
    agent = plistlib.loads((home / AGENT).read_bytes())
    assert agent["ProgramArguments"][-6:] == [python, "-P", "-m", "syncd", "watch", "--all"]
    assert os.path.isdir(os.path.dirname(agent["StandardErrorPath"]))
    assert programs.calls("launchctl")[-1] == ["bootstrap", f"gui/{os.getuid()}", str(home / AGENT)]
    project.ok("service", "uninstall")
    assert programs.calls("launchctl")[-1][0] == "bootout"
    assert not (home / AGENT).exists()


@pytest.fixture
def launch(project, home, tmp_path, monkeypatch):
    """Installs the agent for a Python that fails. Gives a function that starts it once."""
    python = tmp_path / "a b's $(python)"
    python.write_text("#!/bin/sh\nexit 3\n")
    python.chmod(0o755)
    monkeypatch.setattr(service, "IS_MACOS", True)
    monkeypatch.setattr(service, "sys", SimpleNamespace(executable=str(python)))
    launchctl = tmp_path / "bin/launchctl"
    launchctl.write_text('#!/bin/sh\ncase "$1 $2" in print*daemon) exit 1; esac\n')
    project.ok("service", "install")
    agent = plistlib.loads((home / AGENT).read_bytes())
    assert agent["KeepAlive"] == {"SuccessfulExit": False}
    return partial(subprocess.run, agent["ProgramArguments"], capture_output=True, text=True)


@pytest.mark.parametrize("python_is_gone", [False, True])
def test_launchd_gives_up_after_ten_starts_until_the_next_install(project, launch, python_is_gone):
    if python_is_gone:
        os.unlink(service.sys.executable)

    assert all(launch().returncode for _ in range(10))

    last = launch()
    assert last.returncode == 0 and "run: syncd service install" in last.stderr
    project.ok("service", "install")
    assert launch().returncode


def test_launchd_forgets_starts_after_five_minutes(launch):
    assert [launch().returncode for _ in range(10)] == [3] * 10
    for start in service.for_this_system().starts.iterdir():
        os.utime(start, (time.time() - 400,) * 2)

    assert [launch().returncode for _ in range(11)] == [3] * 10 + [0]


@pytest.mark.parametrize("name", ["a\rb", "\x1b[2J", "caf\udce9"])
def test_a_path_that_a_plist_cannot_hold_is_refused(project, home, monkeypatch, name):
    monkeypatch.setattr(service, "IS_MACOS", True)
    monkeypatch.setattr(service, "sys", SimpleNamespace(executable=f"/{name}"))

    assert "not printable text" in project.refused("service", "install")
    assert not (home / AGENT).exists()


def test_no_name_adds_a_line_to_the_unit(project, home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", "/plain")
    project.ok("service", "install")
    lines = (home / UNIT).read_text().splitlines()
    name = "/a\rUser=x\nUser=y\x1b\udce9\u2028\\"
    monkeypatch.setenv("XDG_STATE_HOME", name)
    monkeypatch.setattr(sys, "executable", name)

    project.ok("service", "install")

    unit = (home / UNIT).read_text("ascii").splitlines()
    assert [line.partition("=")[0] for line in unit] == [line.partition("=")[0] for line in lines]
