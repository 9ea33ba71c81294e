"""The bounds on the history, and a state that cannot be trusted."""

import json
import os
import shutil

import pytest

from syncd.errors import Refusal
from syncd.files.change import Change
from syncd.files.project import Project
from syncd.storage.earlier import Earlier
from syncd.writing import pruning
from syncd.writing.journal import interrupted
from tests.writing.scene import INIT, STATE, apply, git, interrupt, recover, snapshot, undo

CONFIG = Change(".syncd/config.toml", None, b"version = 1\n")


def rewrite(root, text, handwritten=False):
    return apply(root, Change("AGENTS.md", (root / "AGENTS.md").read_bytes(), text, handwritten))


def versions(root, path):
    return dict.fromkeys(each.data for each in Earlier(Project.open(root)).recorded(path))


def test_versions_come_newest_first_and_once(root):
    assert list(versions(str(root), "AGENTS.md")) == []
    apply(root, *INIT)
    rewrite(root, b"Third.\n")

    assert list(versions(str(root), "AGENTS.md")) == [b"Third.\n", b"Generated.\n", b"Use tabs.\n"]
    assert list(versions(str(root), "CLAUDE.md")) == [b"Generated.\n"]


@pytest.mark.parametrize("bound", [("MAX_RUNS", 1), ("MAX_BYTES", 1), ("MAX_AGE", -60)])
def test_the_only_copy_outlives_every_bound(root, monkeypatch, bound):
    monkeypatch.setattr(pruning, *bound)
    rewrite(root, b"0\n", handwritten=True)

    notices = [notice for n in (1, 2, 3) for notice in rewrite(root, b"%d\n" % n).notices]

    assert len(notices) == 1
    assert "AGENTS.md" in notices[0]
    assert f"{STATE}/kept" in notices[0]
    assert [file.read_text() for file in root.glob(f"{STATE}/kept/*.old")] == ["Use tabs.\n"]
    assert list(versions(str(root), "AGENTS.md")) == [b"3\n", b"2\n"]


def test_text_that_git_has_is_dropped_quietly(root, monkeypatch):
    monkeypatch.setattr(pruning, "MAX_RUNS", 1)
    git(root, "init", "-q")
    git(root, "add", "AGENTS.md")
    git(root, "commit", "-qm", "Add rules")
    rewrite(root, b"0\n", handwritten=True)

    assert rewrite(root, b"1\n").notices == []
    assert not (root / STATE / "kept").exists()


def test_a_run_that_came_with_a_commit_is_never_used(root):
    git(root, "init", "-q")
    interrupt(root, CONFIG, Change("planted.md", None, b"x"))
    git(root, "add", "--force", ".")
    git(root, "commit", "-qm", "Add the state")
    git(root.parent, "clone", "-q", str(root), "clone")
    clone = root.parent / "clone"

    assert not interrupted(str(clone))
    assert recover(clone) == []
    assert list(versions(str(clone), "planted.md")) == []
    rewrite(clone, b"Ours.\n")
    assert undo(clone) == 0
    with pytest.raises(Refusal, match="nothing to undo"):
        undo(clone)
    assert git(clone, "status", "--porcelain") == ""


def test_a_copied_journal_is_not_replayed(root):
    interrupt(root, CONFIG, Change("planted.md", None, b"x"))
    copy = shutil.copytree(root, root.parent / "copy", symlinks=True)

    assert recover(copy) == []
    assert not (copy / "planted.md").exists()


def test_a_moved_project_is_still_finished(root):
    interrupt(root, *INIT)

    assert recover(root.rename(root.parent / "moved")) == ["Finished an interrupted `syncd init`."]


@pytest.mark.parametrize("link", [".syncd", STATE, f"{STATE}/kept"])
def test_a_link_in_place_of_the_state_is_refused(root, link):
    (root.parent / "outside/000001-00000000.tmp").mkdir(parents=True)
    (root / link).parent.mkdir(parents=True, exist_ok=True)
    (root / link).symlink_to(root.parent / "outside")
    before = snapshot(root.parent)

    with pytest.raises(Refusal, match="symlink") as refused:
        rewrite(root, b"x")

    assert refused.value.path == link
    assert snapshot(root.parent) == before


def test_links_inside_the_state_are_not_followed(root):
    outside = root.parent / "outside"
    outside.mkdir()
    (outside / "file").write_text("Theirs.\n")
    (root / STATE).mkdir(parents=True)
    (root / STATE / ".gitignore").symlink_to(outside / "file")
    for name in ("000001-00000000", "000001-00000000.tmp"):
        (root / STATE / name).symlink_to(outside)
    before = snapshot(outside)

    rewrite(root, b"x")

    assert snapshot(outside) == before
    assert (root / STATE / ".gitignore").read_text() == "*\n"


def forged(path="x.md", before=1, version=1):
    head = {"version": version, "command": "render", "time": 0, "size": 0, "undoes": ""}
    body = {"steps": [[path, before, "link", False]], "modes": {}, "restored": {}}
    return f"{json.dumps(head)}\n{json.dumps(body)}\nx"


@pytest.mark.parametrize(
    "record",
    [
        *(forged(path) for path in ("../out.md", ".git/config", "skill/out.md", "\ud800", 7)),
        *(forged(before=before) for before in (-1, 10**30, 1.5, [], "", "a\0")),
        *(forged(version=2), "", "[]\n", pytest.param("[" * 10**5, id="deep")),
    ],
)
def test_undo_refuses_a_forged_or_damaged_record(root, record):
    (root / STATE / "000001-00000000").mkdir(parents=True)
    (root / STATE / "000001-00000000/record").write_text(record)
    os.symlink(root.parent, root / "elsewhere")
    before = snapshot(root.parent)

    with pytest.raises(Refusal):
        undo(root)

    assert snapshot(root.parent) == before
    assert rewrite(root, b"Still works.\n").raced == []
