"""The list of projects, `status`, and the life of the process."""

import json
import os
import re
import shutil
import signal
import socket
import tempfile

import pytest

LIST = ".local/state/syncd/projects.json"
STATUS = ".local/state/syncd/status.json"


def test_add_and_remove_reach_a_running_daemon(project, other, daemon):
    daemon.start("--all")
    assert project.ok("add", str(other.root), ".").out.count("Added") == 2
    assert "already on the list" in project.ok("add", cwd=".syncd").out
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")

    project.ok("remove")
    daemon.until(lambda: not daemon.of())
    project.rule("style", "Use two spaces.")
    other.remove("CLAUDE.md")
    daemon.writes("Use tabs.", project=other)

    assert "Use two spaces." not in project.read("CLAUDE.md")


def test_bad_arguments_change_nothing(project, other, home):
    assert "syncd init" in project.run("add", str(other.root), ".").err
    assert "not a folder" in project.run("add", "nowhere").err
    assert "not on the list" in other.run("remove").err
    assert project.run("watch").code == 2
    assert not (home / LIST).exists()


def test_a_damaged_list_is_named_and_kept(project, daemon, home):
    project.ok("add")
    daemon.start("--all")

    (home / LIST).write_text('["relative"]')

    daemon.until(lambda: "not a list of absolute paths" in daemon.log)
    result = project.run("add")
    assert (result.code, (home / LIST).read_text()) == (2, '["relative"]')
    assert LIST in result.err
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")


@pytest.mark.parametrize(
    ("whole", "part"),
    [
        ({"projects": 7}, {}),
        ({"projects": ["text"]}, {}),
        ({"projects": [{}]}, {}),
        ({"watches": "many", "since": 7}, {}),
        ({}, {"told": [[]]}),
        ({}, {"state": "asleep"}),
        ({}, {"problems": [{"colour": "red"}]}),
    ],
)
def test_a_status_of_the_wrong_shape_counts_as_absent(project, daemon, home, whole, part):
    project.ok("add")
    daemon.start("--all").reaches("in-sync")
    daemon.process.send_signal(signal.SIGSTOP)  # Or it might write the file anew.
    said = json.loads((home / STATUS).read_text())
    damaged = json.dumps(said | {"projects": [said["projects"][0] | part]} | whole)
    (home / STATUS).write_text(damaged)

    assert project.refused("status").splitlines() == [
        "The daemon is running, and has not reported yet.",
        f"{project.root}: waiting",
    ]
    assert "without --all" not in project.ok("add").out

    daemon.stop()
    (home / STATUS).write_text(damaged)
    assert daemon.start("--all").reaches("in-sync") == []


@pytest.mark.parametrize("fate", ["moved", "deleted", "corrupt"])
def test_one_lost_project_does_not_disturb_another(project, other, daemon, tmp_path, fate):
    project.ok("add", ".", str(other.root))
    daemon.start("--all", sweep="0.2")
    spare = shutil.copytree(other.root, tmp_path / "spare")

    if fate == "moved":
        other.root.rename(tmp_path / "moved")
    elif fate == "deleted":
        shutil.rmtree(other.root)
    else:
        other.write(".git/index", "rubbish")
        other.rule("style", "Use spaces.")

    assert daemon.reaches("broken", other)
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")
    assert other.root.exists() == (fate == "corrupt")

    shutil.rmtree(other.root, ignore_errors=True)
    spare.rename(other.root)
    other.rule("style", "Back again.")
    daemon.writes("Back again.", project=other)


@pytest.mark.parametrize("leftover", [False, True])
def test_an_ejected_project_is_paused_and_left_alone(project, daemon, leftover):
    if leftover:
        project.write(".syncd/rules/diagram.png", b"\0")
    project.ok("add")
    daemon.start("--all")

    project.ok("eject")

    daemon.reaches("paused")
    assert project.ok("status").out.splitlines()[2:] == [
        "  the source was ejected",
        "    fix: `syncd undo` brings it back. `syncd remove` takes this off the list.",
    ]
    project.write("AGENTS.md", "Mine now.\n")
    project.remove("CLAUDE.md")
    daemon.has_planned()
    assert (project.read("AGENTS.md"), project.exists("CLAUDE.md")) == ("Mine now.\n", False)
    assert (daemon.of()["state"], daemon.notifications()) == ("paused", [])


def test_rules_that_are_back_after_an_eject_need_their_config(project, daemon):
    project.commit()
    project.ok("add")
    project.ok("eject")
    project.git("checkout", ".")
    project.remove(".syncd/config.toml")

    assert "config is missing" in daemon.start("--all").reaches("broken")[0]["message"]


def test_syncing_goes_on_when_an_eject_is_undone(project, daemon):
    project.ok("add")
    project.ok("eject")
    daemon.start("--all").reaches("paused")

    project.ok("undo")

    assert daemon.reaches("in-sync") == []
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")


def test_rules_that_lost_their_config_are_broken(project, daemon):
    daemon.start()

    project.remove(".syncd/config.toml")

    assert daemon.reaches("broken")[0]["message"] == "the config is missing"


def test_a_deleted_project_can_be_removed(project, other):
    other.ok("add")
    shutil.rmtree(other.root)

    project.ok("remove", "../other")

    assert "There are no projects" in project.run("status").out


def test_a_second_daemon_says_that_one_is_running(project, daemon):
    daemon.start()

    result = project.run("watch", "--all")

    assert result.code == 1
    assert f"already running for this user, as process {daemon.process.pid}" in result.err
    assert "without --all" in project.ok("add").out


def test_status_in_words(project, other, daemon):
    assert "No daemon is running" in project.ok("add", ".", str(other.root)).out
    stopped = project.run("status")
    assert (stopped.code, stopped.out.splitlines()) == (
        1,
        [
            "The daemon is not running.",
            "  fix: Run `syncd service install`, or `syncd watch --all`.",
            f"{other.root}: unwatched",
            f"{project.root}: unwatched",
        ],
    )
    daemon.start("--all")
    project.ok("status")

    project.replace("AGENTS.md", "Use tabs.", "Use spaces.")
    daemon.reaches("held")

    held = project.run("status")
    assert held.code == 1
    assert re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|(?<=md:)\d+", "_", held.out).splitlines() == [
        f"The daemon is running since _: process {daemon.process.pid}, 7 folders.",
        f"{other.root}: in sync since _",
        f"{project.root}: held since _",
        "  AGENTS.md:_: the rule `style` was edited here",
        "    fix: Run `syncd adopt` to keep it for every agent, or `syncd render --force` to"
        " discard it.",
    ]


def test_a_killed_daemon_is_seen_as_dead_and_can_be_replaced(project, daemon):
    daemon.start()
    daemon.process.kill()
    daemon.process.wait()

    assert daemon.status()["daemon"]["running"] is False
    daemon.start()
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")


def test_a_killed_worker_is_replaced(project, daemon):
    daemon.start(sweep="2").has_planned()
    for worker in daemon.workers():
        os.kill(worker, signal.SIGKILL)

    project.rule("style", "Use spaces.")

    daemon.writes("Use spaces.")
    assert daemon.reaches("in-sync") == []


def test_sigterm_finishes_the_current_write(project, daemon, tmp_path):
    daemon.start()
    (tmp_path / "many").mkdir()
    for number in range(400):
        (tmp_path / f"many/{number:03}.md").write_text(f"---\npaths: [a{number}]\n---\nRule.\n")
    (tmp_path / "many").rename(project.root / ".syncd/rules/many")
    daemon.until(lambda: any(project.root.glob(".syncd/.state/000002-*")))

    assert daemon.stop() == 0

    assert project.ok("render", "--dry-run").out == ""
    assert not any(project.root.glob(".syncd/.state/*/pending"))


@pytest.mark.parametrize("abstract", [False, True])
def test_systemd_hears_ready_watchdog_reloading_and_stopping(daemon, abstract):
    with (
        tempfile.TemporaryDirectory() as short,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager,
    ):
        manager.bind("\0" * abstract + f"{short}/notify")
        manager.settimeout(90)

        def hear(wanted):
            while (message := manager.recv(100).decode()) != wanted:
                assert message == "WATCHDOG=1"

        address = "@" * abstract + f"{short}/notify"
        daemon.start(env={"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "1500000"})
        assert manager.recv(100) == b"READY=1"
        hear("WATCHDOG=1")
        hear("WATCHDOG=1")
        daemon.process.send_signal(signal.SIGHUP)
        hear("RELOADING=1")
        hear("READY=1")
        daemon.process.terminate()
        hear("STOPPING=1")
        assert daemon.process.wait(90) == 0


@pytest.mark.parametrize("is_the_log", [False, True])
def test_the_log_has_times_unless_it_is_the_journal(project, daemon, is_the_log):
    daemon.log_file.touch()
    stream = (daemon.log_file if is_the_log else project.root).stat()

    daemon.start(env={"JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}"})

    assert daemon.log.startswith("Watching 1 project") == is_the_log


def test_a_worker_that_is_spawned_as_on_macos_works(project, daemon):
    as_on_macos = (
        "import syncd.cli, syncd.daemon.worker as worker;worker.IS_LINUX = False; syncd.cli.main()"
    )
    daemon.start(program=("-c", as_on_macos))

    project.rule("style", "Use spaces.")

    daemon.writes("Use spaces.")
    assert daemon.stop() == 0
