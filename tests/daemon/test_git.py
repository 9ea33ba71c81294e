"""Real git under a running daemon: what git brings is never answered with a write."""

import shutil
import sys

import pytest

from tests.layers.personal.scene import CLAUDE


def changed(project):
    return project.git("status", "--porcelain").splitlines()


def branch(project, name, text, render=True, rule="style"):
    project.git("checkout", "--quiet", "-b", name, "main")
    project.rule(rule, text)
    if render:
        project.ok("render")
    project.commit(name)
    project.git("checkout", "--quiet", "main")


def test_checkouts_leave_no_change(project, daemon):
    branch(project, "spaces", "Use spaces.")
    branch(project, "more", "Be kind.", rule="more/kind")
    daemon.start()

    for name in ("spaces", "more", "main") * 5 + ("more",):
        project.git("checkout", "--quiet", name)
    daemon.has_planned()

    assert (changed(project), daemon.of()["state"]) == ([], "in-sync")
    assert "Wrote" not in daemon.log
    project.rule("more/kind", "Be very kind.")
    daemon.writes("Be very kind.")


def test_a_stale_commit_is_reported_until_a_person_acts(project, daemon):
    branch(project, "stale", "Use spaces.", render=False)
    daemon.start()

    project.git("checkout", "--quiet", "stale")

    [problem] = daemon.reaches("held")
    assert (problem["code"], "syncd render" in problem["hint"]) == ("stale", True)
    daemon.stop()
    daemon.start().has_planned()
    assert changed(project) == []

    project.rule("tests", "Write more tests.")
    daemon.writes("Use spaces.")
    daemon.reaches("in-sync")
    project.git("stash")
    daemon.reaches("held")
    assert changed(project) == []


def test_a_stale_commit_is_not_mended_for_work_that_was_carried_along(project, daemon):
    branch(project, "stale", "Use spaces.", render=False)
    project.rule("tests", "Write more tests.")
    project.rule("python", "Use types.", paths=["*.py"])
    daemon.start().writes("Write more tests.")
    daemon.has_planned()
    before = changed(project)

    project.git("checkout", "--quiet", "stale")

    daemon.reaches("held")
    daemon.has_planned()
    assert changed(project) == before
    assert "Use spaces." not in project.read("AGENTS.md")


@pytest.mark.parametrize("ending", ["--abort", "--continue"])
@pytest.mark.parametrize("command", ["rebase", "merge", "cherry-pick"])
def test_nothing_is_written_during_a_conflict(project, daemon, command, ending):
    branch(project, "two", "Use two spaces.")
    branch(project, "four", "Use four spaces.")
    project.git("checkout", "--quiet", "two")
    daemon.start()

    project.git(command, "four", check=False)
    assert command in daemon.reaches("waiting")[0]["message"]
    project.rule("style", "Use three spaces.")
    if ending == "--continue":
        project.ok("render")
        project.git("add", "--all")
    project.git("-c", "core.editor=true", command, ending, check=ending == "--continue")
    project.git("reset", "--quiet", "--hard", "two" if ending == "--abort" else "HEAD")
    daemon.has_planned()

    assert (changed(project), daemon.of()["state"]) == ([], "in-sync")
    assert "Wrote" not in daemon.log
    assert daemon.notifications() == []


def test_a_save_during_a_paused_rebase_is_written_after_it(project, daemon):
    project.commit("Second")
    daemon.start()
    project.git("rebase", "--exec", "false", "HEAD~1", check=False)

    project.rule("style", "Use spaces.")

    daemon.reaches("waiting")
    assert "Use spaces." not in project.read("AGENTS.md")
    project.git("rebase", "--quit")
    daemon.writes("Use spaces.")


def test_a_lock_that_stays_is_named(project, daemon):
    daemon.start()
    project.write(".git/index.lock", "")

    project.rule("style", "Use spaces.")

    assert "index.lock" in daemon.reaches("waiting")[0]["hint"]
    assert "Use spaces." not in project.read("AGENTS.md")
    project.remove(".git/index.lock")
    daemon.writes("Use spaces.")


def test_stash_and_pop_leave_no_stray_change(project, daemon):
    daemon.start()
    project.rule("python", "Use types.", paths=["*.py"])
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")
    daemon.has_planned()
    work, writes = project.snapshot(), daemon.log.count("Wrote")

    project.git("stash", "--include-untracked")
    daemon.has_planned()
    assert changed(project) == []
    project.git("stash", "pop")
    daemon.has_planned()

    assert (project.snapshot(), daemon.log.count("Wrote")) == (work, writes)


@pytest.mark.parametrize("mode", ["--ff-only", "--rebase", "--no-rebase"])
@pytest.mark.parametrize(("render", "state"), [(True, "in-sync"), (False, "held")])
def test_a_pull_leaves_no_change(project, daemon, mode, render, state):
    teammate = project.clone()
    teammate.rule("style", "Use spaces.")
    if render:
        teammate.ok("render")
    teammate.commit()
    if mode != "--ff-only":
        project.commit("Mine")
    daemon.start()

    project.git("pull", "--quiet", "--no-edit", mode, str(teammate.root), "main")
    daemon.has_planned()

    assert (changed(project), daemon.of()["state"]) == ([], state)


def test_nothing_is_written_while_a_merge_runs_its_hook(project, daemon):
    branch(project, "stale", "Use spaces.", render=False)
    project.commit("Mine")
    status = f"'{sys.executable}' -m syncd status"
    wait = f"for _ in $(seq 100); do {status} | grep -q held && exit; sleep 0.1; done; exit 1"
    project.write(".git/hooks/pre-merge-commit", f"#!/bin/sh\n{wait}\n")
    (project.root / ".git/hooks/pre-merge-commit").chmod(0o755)
    daemon.start()

    project.git("merge", "--quiet", "--no-edit", "stale")
    daemon.has_planned()

    assert changed(project) == []


@pytest.mark.parametrize("back", ["editor", "git"])
def test_taking_an_edit_back_takes_the_outputs_back(project, daemon, back):
    daemon.start()
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")
    project.git("commit", "--quiet", "--allow-empty", "--message", "Something else")

    if back == "editor":
        project.rule("style", "Use tabs.")
    else:
        project.git("restore", ".syncd")

    daemon.writes("Use tabs.")
    assert changed(project) == []


def test_git_rm_of_a_rule_is_a_persons_change(project, daemon):
    daemon.start()
    project.git("rm", "--quiet", ".syncd/rules/style.md")
    daemon.until(lambda: "Use tabs." not in project.read("CLAUDE.md"))


@pytest.mark.parametrize("how", ["rm", "git rm"])
def test_work_done_while_no_daemon_ran_is_rendered(project, daemon, how):
    if how == "rm":
        project.remove(".syncd/rules/style.md")
    else:
        project.git("rm", "--quiet", ".syncd/rules/style.md")

    daemon.start()

    assert "Use tabs." not in project.read("CLAUDE.md")


def test_a_committed_edit_is_not_adopted(project, daemon):
    project.config('on_edit = "adopt"')
    project.replace("AGENTS.md", "Use tabs.", "Use tabs, always.")
    project.commit()

    assert daemon.start().reaches("held")[0]["code"] == "edited"
    assert changed(project) == []


def test_ignored_outputs_are_written_in_a_clean_checkout(project, daemon):
    project.git("rm", "--quiet", "AGENTS.md", "CLAUDE.md")
    project.write(".gitignore", "/AGENTS.md\n/CLAUDE.md\n")
    project.commit()

    daemon.start()

    assert "Use tabs." in project.read("CLAUDE.md")
    assert changed(project) == []


def test_a_project_in_a_subfolder_of_a_worktree(project, daemon, tmp_path):
    project.git("worktree", "add", "--quiet", str(tmp_path / "tree"))
    inner = type(project)(tmp_path / "tree/inner")
    inner.rule("own", "Old.")
    inner.ok("render")
    inner.commit()
    inner.commit("Second")
    daemon.start(inner.root)

    inner.rule("own", "New.")
    daemon.writes("New.", project=inner)
    inner.commit()
    inner.git("rebase", "--exec", "false", "HEAD~1", check=False)
    inner.rule("own", "Newer.")

    assert "rebase" in daemon.reaches("waiting", inner)[0]["message"]


def test_a_folder_without_git(project, daemon, tmp_path):
    plain = type(project)(tmp_path / "plain")
    plain.rule("own", "Old.")
    daemon.start(plain.root).writes("Old.", project=plain)

    plain.rule("own", "New.")

    daemon.writes("New.", project=plain)


def test_a_branch_without_a_source_is_left_alone(project, daemon):
    project.git("checkout", "--quiet", "-b", "old")
    project.git("rm", "--quiet", "-r", ".")
    project.commit()
    project.git("checkout", "--quiet", "main")
    daemon.start()

    project.git("checkout", "--quiet", "old")
    assert daemon.reaches("paused")[0]["code"] == "no-source"
    assert (changed(project), daemon.notifications()) == ([], [])

    project.git("checkout", "--quiet", "main")
    daemon.reaches("in-sync")
    project.rule("style", "Use spaces.")
    daemon.writes("Use spaces.")


def test_personal_rules_flow_and_leave_the_checkouts_clean(project, daemon, tmp_path):
    project.git("worktree", "add", "--quiet", str(tmp_path / "tree"))
    linked = type(project)(tmp_path / "tree")
    project.write(".syncd/local/me.md", "Call me Ada.\n")
    daemon.start(project.root, linked.root, sweep="0.2")

    for text in ("Call me Grace.", "Call me Edsger."):
        project.write(".syncd/local/me.md", text + "\n")
        daemon.writes(text, CLAUDE)
        daemon.writes(text, CLAUDE, linked)

    assert changed(project) == changed(linked) == []


def test_an_edit_to_a_personal_output_is_adopted_in_a_clean_checkout(project, daemon):
    project.config('on_edit = "adopt"')
    project.commit()
    project.write(".syncd/local/me.md", "Call me Ada.\n")
    daemon.start().writes("Call me Ada.", CLAUDE)

    project.replace(CLAUDE, "Ada", "Grace")

    daemon.writes("Call me Grace.", ".syncd/local/me.md")
    assert changed(project) == []


def test_a_series_of_picks_is_waited_for_between_its_commits(project, daemon):
    project.git("checkout", "--quiet", "-b", "side")
    for name in ("a.txt", "b.txt"):
        project.write(name, "Side.")
        project.commit()
    project.git("checkout", "--quiet", "main")
    project.write("a.txt", "Main.")
    project.commit()
    project.git("cherry-pick", "side~", "side", check=False)
    project.commit()
    project.rule("style", "Use spaces.")

    [problem] = daemon.start().reaches("waiting")

    assert changed(project) == [" M .syncd/rules/style.md"]
    project.git(*problem["hint"].split("`")[1].split()[1:])
    daemon.writes("Use spaces.")


def test_the_way_out_of_git_am_works(project, daemon, tmp_path):
    patch = tmp_path / "again.patch"
    patch.write_text(project.git("format-patch", "--stdout", "--root", "HEAD"))
    project.git("am", str(patch), check=False)

    [problem] = daemon.start().reaches("waiting")

    project.git(*problem["hint"].split("`")[1].split()[1:])
    daemon.reaches("in-sync")


def test_a_renamed_folder_keeps_its_rules_and_is_not_made_again(project, daemon):
    project.write("api/app.py", "")
    project.rule("api", "Version it.", folder="api")
    project.ok("render")
    project.commit()
    daemon.start()

    project.git("mv", "api", "service")

    problem = daemon.reaches("held")[0]
    assert (problem["code"], problem["path"]) == ("dead-path", ".syncd/rules/api.md")
    daemon.stop()
    daemon.start()
    assert not project.exists("api") and "Version it." in project.read("service/AGENTS.md")
    project.rule("api", "Version it.", folder="service")
    daemon.reaches("in-sync")
    project.ok("check")


def test_a_rule_is_written_once_its_folder_is_back(project, daemon):
    project.rule("api", "Version it.", folder="api")
    daemon.start().writes("Version it.", "api/AGENTS.md")
    shutil.rmtree(project.root / "api")
    daemon.reaches("held")

    project.write("api/app.py", "")

    daemon.writes("Version it.", "api/AGENTS.md")
    project.remove(".syncd/rules/api.md")
    daemon.until(lambda: "Removed api/" in daemon.log)


@pytest.fixture
def reftable(project, daemon):
    """There, most of git's marks of an operation are no files."""
    project.git("refs", "migrate", "--ref-format=reftable", check=False)
    if not project.exists(".git/reftable"):
        pytest.skip("this git cannot migrate to reftable")


def test_a_resolved_pick_is_waited_for_with_reftable(project, daemon, reftable):
    branch(project, "two", "Use two spaces.")
    branch(project, "four", "Use four spaces.")
    project.git("checkout", "--quiet", "two")
    project.git("cherry-pick", "four", check=False)
    project.git("checkout", "--ours", ".")
    project.git("add", "--all")
    project.rule("style", "Use three spaces.")

    assert "cherry-pick" in daemon.start().of()["problems"][0]["message"]
    assert changed(project) == [" M .syncd/rules/style.md"]


def test_a_squash_is_no_persons_change_with_reftable(project, daemon, reftable):
    branch(project, "stale", "Use spaces.", render=False)
    daemon.start()

    project.git("merge", "--squash", "stale")
    daemon.has_planned()

    assert changed(project) == ["M  .syncd/rules/style.md"]
