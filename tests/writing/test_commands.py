"""The writer's promises as a user meets them, on the command line."""

import random
import subprocess
import sys

import pytest

from bench import stress
from syncd.writing import pruning
from tests.writing.scene import STATE, killed_at, snapshot

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def kept(project):
    return [file.read_text() for file in project.root.glob(f"{STATE}/*/*.old")]


def test_undo_after_init_leaves_the_tree_as_it_was(project):
    project.write("AGENTS.md", "Use tabs.\r\n")
    project.link("CLAUDE.md", "AGENTS.md")
    project.write(".cursor/rules/go.mdc", "---\nglobs: **/*.go\n---\nRun gofmt.\n")
    project.write("svc/AGENTS.md", "Log in JSON.\n")
    (project.root / "svc/AGENTS.md").chmod(0o600)
    (project.root / ".claude").mkdir()
    before = snapshot(project.root)
    project.ok("init")

    result = project.ok("undo", cwd="svc")

    assert "Undid `syncd init`" in result.out
    assert snapshot(project.root) == before


def test_undo_goes_back_through_eject_and_adopt(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.replace("AGENTS.md", "Use tabs.", "Use spaces.")
    trees = []
    for command in ("adopt", "eject"):
        trees.append(project.snapshot())
        project.ok(command)

    for tree in reversed(trees):
        project.ok("undo")
        assert project.snapshot() == tree


def test_undo_says_what_stops_it(project):
    assert "nothing to undo" in project.run("undo").err
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.append("CLAUDE.md", "Never push on Fridays.\n")
    before = snapshot(project.root)

    result = project.run("undo")

    assert result.code == 1
    assert "later edits to CLAUDE.md" in result.err
    assert snapshot(project.root) == before


@pytest.mark.parametrize("takeover", [["init", "--split"], ["render", "--force"]])
def test_an_original_survives_any_number_of_renders(project, monkeypatch, takeover):
    monkeypatch.setattr(pruning, "MAX_RUNS", 2)
    if "init" not in takeover:
        project.rule("style", "Use tabs.")
        project.ok("render")
    project.write("CLAUDE.md", "My own words.\n")
    project.ok(*takeover)

    said = ""
    for number in range(4):
        project.rule("style", f"Version {number}.")
        said += project.ok("render").text

    assert "My own words.\n" in kept(project)
    assert said.count(f"{STATE}/kept") == 1


@pytest.mark.parametrize(
    ("link", "target"),
    [("AGENTS.md", "../outside/theirs.md"), ("AGENTS.md", "../gone.md"), (".claude", "../outside")],
)
def test_render_never_writes_through_a_link(project, link, target):
    project.write("../outside/theirs.md", "Theirs.\n")
    project.write("main.py", "")
    project.rule("style", "Use tabs.")
    project.rule("python", "Annotate types.", paths=["*.py"])
    project.link(link, target)
    outside = snapshot(project.root.parent / "outside")

    result = project.run("render")

    assert result.code == 1
    assert link in result.text
    assert (project.root / link).is_symlink()
    assert snapshot(project.root.parent / "outside") == outside
    assert not project.exists("../gone.md")


def test_the_next_render_finishes_a_killed_init(project):
    project.write("AGENTS.md", "Use tabs.\n")
    project.write("svc/AGENTS.md", "Log in JSON.\n")
    project.commit()
    whole = project.clone(name="whole")
    whole.ok("init")
    finished = 0
    for point in range(0, 200, 3):
        clone = project.clone(name=str(point))
        if not killed_at(point, lambda clone=clone: clone.run("init")):
            break

        result = clone.run("render")

        finished += "Finished an interrupted `syncd init`" in result.text
        assert clone.snapshot() == (project if result.code else whole).snapshot()
    assert finished


def test_renders_started_together_take_turns(project):
    project.rule("style", "Use tabs.")
    main = "from syncd.cli import main; main()"
    command = [sys.executable, "-c", main, "-C", str(project.root), "render"]

    renders = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]

    assert [render.wait() for render in renders] == [0, 0, 0]
    assert len(list(project.root.glob(f"{STATE}/0*"))) == 1
    project.ok("check")


def test_racing_saves_are_never_lost(tmp_path, any_system):
    tally = stress.race_saves(tmp_path / "race", 100, stress.with_writer, random.Random(0))

    assert tally["saves in place"] + tally["saves kept and named"] == 100
