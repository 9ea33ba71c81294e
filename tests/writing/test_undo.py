import subprocess

import pytest

from syncd.errors import Refusal
from syncd.files.change import Change
from tests.writing.scene import INIT, STATE, apply, git, snapshot, undo

RENDER = Change("AGENTS.md", b"Generated.\n", b"Generated again.\n")
EJECT = [Change(each.path, each.after, None, handwritten=True) for each in INIT[:2]]


def test_each_undo_goes_one_run_back_until_no_trace_is_left(root, any_system):
    trees = []
    for changes in (INIT, [RENDER], EJECT):
        trees.append(snapshot(root, state=False))
        apply(root, *changes)
    assert [path.name for path in (root / ".syncd").iterdir()] == [".state"]

    for tree in reversed(trees):
        assert undo(root / "empty") == 0
        assert snapshot(root, state=False) == tree

    assert not (root / ".syncd").exists()


def test_a_later_edit_is_refused_until_it_is_moved_away(root):
    apply(root, *INIT)
    (root / "AGENTS.md").write_text("Edited.\n")
    before = snapshot(root)

    with pytest.raises(Refusal, match=r"later edits to AGENTS\.md"):
        undo(root)

    assert snapshot(root) == before
    (root / "AGENTS.md").rename(root / "mine.md")
    assert undo(root) == 0
    assert (root / "AGENTS.md").read_text() == "Use tabs.\n"


def test_line_endings_are_not_an_edit(root):
    apply(root, *INIT)
    (root / "AGENTS.md").write_bytes(b"Generated.\r\n")

    assert undo(root) == 0
    assert (root / "AGENTS.md").read_bytes() == b"Use tabs.\n"


def test_a_file_that_the_run_left_alone_is_left_alone(root):
    (root / "AGENTS.md").write_text("Saved meanwhile.\n")
    before = snapshot(root)
    apply(root, *INIT)

    assert undo(root) == 0
    assert snapshot(root) == before


def test_the_only_copy_of_a_late_save_outlives_the_undo_of_init(root, capsys):
    with (root / "AGENTS.md").open("a") as editor:
        apply(root, *INIT)
        editor.write("Mine.\n")

    assert undo(root) == 0

    (kept,) = root.glob(f"{STATE}/kept/*.old")
    assert kept.read_text() == "Use tabs.\nMine.\n"
    assert kept.name in capsys.readouterr().out


def test_personal_rules_added_since_stay_ignored(root):
    git(root, "init", "-q")
    apply(root, *INIT, Change(".syncd/.gitignore", None, b"/local/\n"))
    (root / ".syncd/local").mkdir()
    (root / ".syncd/local/me.md").write_text("Mine.\n")

    assert undo(root) == 0
    assert "me.md" not in git(root, "status", "--porcelain", "--untracked-files=all")


def test_a_dry_run_prints_a_patch_and_changes_nothing(root, capsysbinary):
    apply(root, *INIT)
    apply(root, RENDER)
    before = snapshot(root)

    assert undo(root, dry_run=True) == 0

    assert snapshot(root) == before
    subprocess.run(["git", "apply"], cwd=root, input=capsysbinary.readouterr().out, check=True)
    assert (root / "AGENTS.md").read_text() == "Generated.\n"
