"""The last copy of someone's text outlives late saves, pruning and `git clean`."""

import re
import sys
import tracemalloc

import pytest

from syncd.daemon.taking import take
from syncd.daemon.turn import Step
from syncd.files.change import Change
from syncd.writing import pruning, spares
from tests.writing.scene import STATE, apply, snapshot, undo

SPARES = ".git/syncd/kept"


@pytest.fixture
def project(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.commit()
    return project


def render_anew(project, times=1):
    said = ""
    for _ in range(times):
        project.append(".syncd/rules/style.md", "More.\n")
        said += project.ok("render").text
    return said


def named(project, said):
    """The text of the file in the state that a message names."""
    return project.read(re.search(rf"{STATE}/\S+\.old", said)[0])


def texts(project, folder):
    return "".join(file.read_text() for file in (project.root / folder).glob("*.old"))


@pytest.mark.parametrize("most_runs", [200, 2])
def test_a_save_many_runs_later_is_named_by_check_and_kept_by_render(
    project, monkeypatch, most_runs
):
    if most_runs == 2 and sys.platform != "linux":
        pytest.skip("only Linux tells whether a file is open")
    monkeypatch.setattr(pruning, "MAX_RUNS", most_runs)
    with (project.root / "AGENTS.md").open("a") as editor:
        render_anew(project, 7)
        editor.write("Mine.\n")
    before = snapshot(project.root)

    assert "Mine." in named(project, project.ok("check", "--strict").err)
    assert snapshot(project.root) == before
    assert "Mine." in named(project, project.ok("render").out)
    assert STATE not in project.ok("render").text
    assert "Mine." in named(project, project.ok("check").err)
    assert not list(project.root.glob(f"{STATE}/*.open"))

    project.git("clean", "-fdxq")
    assert "Mine." in texts(project, SPARES)
    assert project.ok("check").err == ""


def test_a_daemons_turn_that_writes_nothing_names_a_late_save(project):
    with (project.root / "AGENTS.md").open("a") as editor:
        render_anew(project)
        editor.write("Mine.\n")

    (notice,) = take(Step(str(project.root))).notices

    assert "Mine." in named(project, notice)


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
@pytest.mark.parametrize("where", ["index", "deleted branch", "stash", "branch", "earlier commit"])
def test_only_a_commit_on_a_ref_counts_as_a_copy(project, tmp_path, monkeypatch, algorithm, where):
    monkeypatch.setattr(pruning, "MAX_RUNS", 1)
    monkeypatch.setenv("GIT_DEFAULT_HASH", algorithm)
    project = project.create(tmp_path / algorithm)
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.commit()
    project.append("CLAUDE.md", "\nMine.\n")
    edited = project.read("CLAUDE.md")
    project.git("add", "CLAUDE.md")
    if where == "stash":
        project.git("stash", "--quiet")
    elif where != "index":
        project.commit()
        if where == "branch":
            project.git("branch", "topic")
        if where != "earlier commit":
            project.git("reset", "--quiet", "HEAD~")
    project.write("CLAUDE.md", edited)
    project.ok("render", "--force")
    project.commit()

    said = render_anew(project)

    is_only_copy = where not in ("branch", "earlier commit")
    assert ("only copy" in said) == ("Mine." in texts(project, f"{STATE}/kept")) == is_only_copy


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_pruning_in_a_partial_clone_fetches_nothing(project, monkeypatch, left_out):
    monkeypatch.setattr(pruning, "MAX_RUNS", 1)
    project.append("CLAUDE.md", "\nMine.\n")
    edited = project.read("CLAUDE.md")
    project.commit()
    project.ok("render", "--force")
    project.commit()
    project.git("config", "uploadpack.allowFilter", "true")
    clone = project.clone("--no-local", f"--filter={left_out}")
    clone.write("CLAUDE.md", edited)
    objects = snapshot(clone.root / ".git/objects")
    clone.ok("render", "--force")

    render_anew(clone)

    assert snapshot(clone.root / ".git/objects") == objects
    # Without the trees, the commit's files cannot be known.
    assert ("Mine." in texts(clone, f"{STATE}/kept")) == (left_out == "tree:0")


def test_a_discarded_edit_outlives_git_clean_and_undo_says_where(project):
    project.append("CLAUDE.md", "\nMine.\n")
    edited = project.read("CLAUDE.md")

    assert SPARES in project.ok("render", "--force").out
    project.git("clean", "-fdxq")

    assert texts(project, SPARES) == edited
    assert (project.root / SPARES).stat().st_mode & 0o077 == 0
    assert SPARES in project.refused("undo")


def test_init_copies_only_what_git_does_not_have(project, tmp_path):
    plain = project.create(tmp_path / "plain")
    plain.write("AGENTS.md", "Committed.\n")
    plain.commit()
    plain.write("api/AGENTS.md", "Untracked.\n")

    assert f"text of api/AGENTS.md, so a copy is in {SPARES}." in plain.ok("init", "--split").out
    plain.git("clean", "-fdxq")

    assert texts(plain, SPARES) == "Untracked.\n"


def test_the_copies_are_bounded(project, monkeypatch):
    monkeypatch.setattr(spares, "MAX_BYTES", 2 * 4096)
    for number in range(3):
        project.append("CLAUDE.md", f"\nEdit {number}.\n")
        said = project.ok("render", "--force").out

    assert "lost its oldest 1 file" in said
    assert sorted(re.findall(r"Edit (\d)", texts(project, SPARES))) == ["1", "2"]


def test_large_contents_are_not_held_again_and_again(root):
    size, count = 10**6, 10
    contents = [bytes([number]) * size for number in range(count)]
    changes = [
        Change(f"{copy}/{n}", None, each) for copy in "ab" for n, each in enumerate(contents)
    ]

    tracemalloc.start()
    try:
        apply(root, *changes)
        writing_peak = tracemalloc.get_traced_memory()[1]
        undo(root)
        undoing_peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert writing_peak < 3 * size and undoing_peak < (count + 5) * size
