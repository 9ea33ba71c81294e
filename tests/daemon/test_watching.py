"""Real file events, as editors and people cause them."""

import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import pytest

RULE = ".syncd/rules/style.md"
# The kernel's limits are shared by all of a user's programs, so the test lowers none.
AT_THE_LIMIT = """
import errno, watchdog.observers, syncd.cli
def schedule(*arguments, **options):
    raise OSError(errno.ENOSPC, "inotify watch limit reached")
watchdog.observers.Observer.schedule = schedule
syncd.cli.main()
"""


def in_place(file, text):
    file.write_text(text)


def by_rename(file, text):
    draft = file.with_name(f"{file.name}___jb_tmp___")
    draft.write_text(text)
    draft.replace(file)


def like_vim(file, text):
    file.with_name(f".{file.name}.swp").write_bytes(b"\0swap")
    backup = file.rename(f"{file}~")
    file.write_text(text)
    backup.unlink()


def from_elsewhere(file, text):
    draft = file.parents[3] / "draft"
    draft.write_text(text)
    draft.replace(file)


@pytest.mark.parametrize("save", [in_place, by_rename, like_vim, from_elsewhere])
def test_a_save_reaches_every_output(project, daemon, save):
    daemon.start()
    for text in ("Use spaces.", "Use two spaces."):
        save(project.root / RULE, text + "\n")
        daemon.writes(text)

    assert "Use two spaces." in project.read("AGENTS.md")
    assert project.codes() == set()
    daemon.until(lambda: f"{project.root}: Wrote AGENTS.md and CLAUDE.md" in daemon.log)


def test_a_burst_ends_with_its_last_save(project, daemon):
    daemon.start()
    for number in range(300):
        project.rule(f"burst/{number % 7}", f"Version {number}.")

    daemon.writes("Version 299.")
    daemon.until(lambda: not project.codes())
    assert daemon.of()["plans"] < 150


def test_rules_come_and_go_with_their_folders(project, daemon):
    daemon.start()
    project.rule("deep/er/api", "Version the API.", folder="svc")
    daemon.writes("Version the API.", "svc/CLAUDE.md")
    project.rule("deep/er/api", "Document the API.", folder="svc")
    daemon.writes("Document the API.", "svc/CLAUDE.md")

    shutil.rmtree(project.root / ".syncd/rules/deep")

    daemon.until(lambda: not project.git("status", "--porcelain"))


def test_a_change_to_the_config_counts(project, daemon):
    daemon.start()
    project.config(agents=("claude", "gemini"))
    daemon.writes("@AGENTS.md", "GEMINI.md")


@pytest.mark.parametrize("how", ["include", "link"])
def test_a_file_that_a_rule_pulls_in_is_watched(project, daemon, how):
    project.write("docs/deep/guide.md", "Be brief.\n")
    if how == "include":
        project.rule("guide", "", include="docs/deep/guide.md")
    else:
        project.link(".syncd/rules/guide.md", "../../docs/deep/guide.md")
    project.git("add", "--all")
    daemon.start().writes("Be brief.")

    project.write("docs/deep/guide.md", "Be very brief.\n")

    daemon.writes("Be very brief.")


def test_own_writes_litter_code_and_git_cause_no_plan(project, other, daemon):
    daemon.start(project.root, other.root, sweep="0.1")
    project.write(".syncd/.draft.tmp", "Use spaces.\n")
    os.replace(project.root / ".syncd/.draft.tmp", project.root / RULE)
    daemon.until(lambda: f"{project.root}: Wrote" in daemon.log)
    daemon.until(lambda: not daemon.workers())
    plans = daemon.of()["plans"]

    for path in (".syncd/rules/.style.md.swp", ".syncd/rules/4913", "main.py", "src/a/b.py"):
        project.write(path, "x")
    project.commit()
    other.remove("CLAUDE.md")
    daemon.writes("Use tabs.", project=other)
    daemon.until(lambda: not daemon.workers())

    assert daemon.of()["plans"] == plans
    assert daemon.log.count(f"{project.root}: Wrote") == 1


def test_deleted_outputs_come_back_again_and_again(project, daemon):
    project.rule("python", "Use types.", paths=["**/*.py"])
    daemon.start()
    for _ in range(2):
        daemon.writes("Use types.", ".claude/rules/python.md")
        daemon.has_planned()
        shutil.rmtree(project.root / ".claude")
    daemon.writes("Use types.", ".claude/rules/python.md")
    project.remove(".claude/rules/python.md")
    daemon.writes("Use types.", ".claude/rules/python.md")


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda path: path.rename(f"{path}-old")])
def test_the_source_folder_can_be_replaced(project, daemon, tmp_path, remove):
    daemon.start()
    new = shutil.copytree(project.root / ".syncd", tmp_path / "new")
    (new / "rules/style.md").write_text("Use spaces.\n")

    remove(project.root / ".syncd")
    new.rename(project.root / ".syncd")
    daemon.writes("Use spaces.")
    project.rule("style", "Use two spaces.")

    daemon.writes("Use two spaces.")


def test_a_broken_source_keeps_the_outputs_and_is_told_once(project, daemon):
    daemon.start()
    good = project.read("AGENTS.md")

    project.rule("style", "Use spaces.", pahts=["*.py"])

    [problem] = daemon.reaches("broken")
    assert (problem["path"], problem["line"]) == (RULE, 2)
    assert "paths" in problem["hint"]
    daemon.has_planned()
    assert project.read("AGENTS.md") == good
    assert len(daemon.until(daemon.notifications)) == 1
    assert daemon.log.count(": broken: ") == 1

    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")
    assert daemon.reaches("in-sync") == []


def test_git_add_mends_an_untracked_include(project, daemon):
    daemon.start()
    project.write("guide.md", "Be brief.\n")
    project.rule("guide", "", include="guide.md")
    assert "git add guide.md" in daemon.reaches("broken")[0]["hint"]

    project.git("add", "guide.md")

    daemon.writes("Be brief.")


def test_an_edit_is_held_while_other_rules_flow(project, daemon):
    daemon.start()
    project.replace("AGENTS.md", "Use tabs.", "Use tabs, always.")
    [problem] = daemon.reaches("held")
    since = daemon.of()["since"]

    project.rule("tests", "Write more tests.")
    daemon.writes("Write more tests.", "AGENTS.md")

    assert (problem["code"], problem["path"]) == ("edited", "AGENTS.md")
    assert "Use tabs, always." in project.read("AGENTS.md")
    assert "syncd adopt" in daemon.until(daemon.notifications)[0]
    daemon.stop()
    daemon.start().has_planned()
    assert (len(daemon.notifications()), daemon.of()["since"]) == (1, since)
    project.ok("adopt")
    assert daemon.reaches("in-sync") == []


def test_on_edit_adopt_takes_an_edit_into_the_source(project, daemon):
    project.config('on_edit = "adopt"')
    daemon.start()

    project.replace("AGENTS.md", "Use tabs.", "Use tabs, always.")

    daemon.writes("Use tabs, always.")
    assert project.read(RULE) == "Use tabs, always.\n"
    daemon.has_planned()
    assert (daemon.of()["state"], daemon.notifications()) == ("in-sync", [])

    project.ok("undo")
    daemon.reaches("held")
    daemon.has_planned()
    assert project.read(RULE) == "Use tabs.\n"


def test_on_edit_adopt_holds_a_conflict_and_a_handwritten_file(project, daemon):
    project.config('on_edit = "adopt"')
    project.replace("AGENTS.md", "Use tabs.", "Use four spaces.")
    project.replace("CLAUDE.md", "Use tabs.", "Use two spaces.")
    project.write("svc/.claude/AGENTS.md", "Mine.\n")
    before = project.snapshot()

    problems = daemon.start().reaches("held")

    assert "--keep" in problems[0]["hint"]
    assert project.snapshot() == before


def test_undo_is_not_overruled(project, daemon):
    daemon.start()
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")

    project.ok("undo")

    assert daemon.reaches("held")[0]["code"] == "stale"
    daemon.has_planned()
    assert "Use tabs." in project.read("CLAUDE.md")
    project.rule("style", "Use two spaces.")
    daemon.writes("Use two spaces.")


@pytest.mark.parametrize(
    ("path", "sweep"),
    [
        ("AGENTS.override.md", "3600"),
        ("new/.claude/AGENTS.md", "3600"),
        ("src/a/b/.claude/AGENTS.md", "0.1"),
    ],
)
def test_a_new_file_that_hides_instructions_is_reported(project, daemon, path, sweep):
    project.write("src/a/b/main.py", "")
    daemon.start(sweep=sweep).has_planned()

    project.write(path, "Mine.\n")

    assert path in " ".join(daemon.until(daemon.notifications))
    assert "hidden" in {problem["code"] for problem in daemon.reaches("held")}
    assert project.read(path) == "Mine.\n"
    project.remove(path)
    assert daemon.reaches("in-sync") == []


def test_an_ignored_personal_file_that_hides_instructions_is_reported(project, daemon):
    project.config(agents=("codex",))
    project.write(".gitignore", "AGENTS.override.md\n")
    daemon.start()

    project.write("AGENTS.override.md", "Mine.\n")

    assert "AGENTS.override.md" in daemon.until(daemon.notifications)[0]


def test_a_notification_shows_names_as_text(project, daemon):
    daemon.start()
    project.write("<b>&\x1b/AGENTS.md", "Mine.\n")

    assert "&lt;b&gt;&amp;\\\\x1b/AGENTS.md" in daemon.until(daemon.notifications)[0]
    assert "\x1b" not in daemon.log + project.run("status").out


def test_a_save_that_the_kernel_dropped_is_found(project, daemon):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("the event queue is too long to fill")
    daemon.start().has_planned()
    daemon.process.send_signal(signal.SIGSTOP)
    for number in range(room + 1000):
        (project.root / f"noise{number % 2}").open("a").close()
    project.rule("style", "Use spaces.")

    daemon.process.send_signal(signal.SIGCONT)

    daemon.writes("Use spaces.")
    daemon.until(lambda: "file events were lost" in daemon.log)
    project.rule("style", "Use two spaces.")
    daemon.writes("Use two spaces.")


def test_at_the_watch_limit_the_sweep_takes_over(project, daemon):
    daemon.start(sweep="0.1", program=("-c", AT_THE_LIMIT))

    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")
    project.rule("new/rule", "Be kind.")
    daemon.writes("Be kind.")

    assert daemon.status()["daemon"]["watches"] == 0
    assert daemon.log.count("max_user_watches") == 1
    assert "max_user_watches" in project.run("status").out


def test_watches_do_not_grow_with_the_code(project, daemon):
    def kernel_watches():
        files = Path(f"/proc/{daemon.process.pid}/fdinfo").iterdir()
        with suppress(FileNotFoundError):  # A descriptor was closed meanwhile.
            return sum(file.read_text().count("inotify wd:") for file in files)

    daemon.start()
    daemon.until(lambda: kernel_watches() == daemon.status()["daemon"]["watches"] == 3)
    daemon.stop()
    for number in range(500):
        project.write(f"package{number % 50}/module{number}/main.py", "")

    daemon.start()

    daemon.until(lambda: kernel_watches() == daemon.status()["daemon"]["watches"] == 3)


def test_the_sweep_gets_round_a_project_of_many_folders(project, daemon):
    for number in range(2500):
        (project.root / f"code/{number:04}").mkdir(parents=True)
    daemon.start(sweep="0.1")
    daemon.until(lambda: not daemon.workers())

    for path in ("code/0000/AGENTS.md", "code/2499/AGENTS.md"):
        project.write(path, "Mine.\n")
        daemon.until(lambda path=path: project.exists(path.replace("AGENTS", "CLAUDE")))


def test_a_save_of_a_home_reaches_its_twin(project, daemon):
    project.write("api/CLAUDE.md", "Never log a token.\n")
    project.ok("render")
    project.commit()
    daemon.start().has_planned()

    project.append("api/CLAUDE.md", "Page every list.\n")

    daemon.until(lambda: "Page every list." in project.read("api/AGENTS.md"))
