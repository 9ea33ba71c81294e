import errno
import fcntl
import os
import tempfile

import pytest

from syncd.errors import Refusal
from syncd.files import disk, lock
from syncd.files.change import Change
from syncd.files.tree import Link
from syncd.writing.writer import Outcome, writing
from tests.writing.scene import INIT, STATE, apply, git, recover, snapshot

REPLACE = Change("AGENTS.md", b"Use tabs.\n", b"Generated.\n")
DELETE = Change("AGENTS.md", b"Use tabs.\n", None)
CREATE = Change("new.md", None, b"Generated.\n")


def test_writes_files_and_links_and_keeps_modes(root, any_system):
    outcome = apply(root, *INIT)

    tree = snapshot(root, state=False)
    assert (outcome.raced, outcome.notices) == ([], [])
    files = {path: content for path, (content, _) in tree.items() if content is not None}
    assert files == {change.path: change.after for change in INIT if change.after is not None}
    assert "old" not in tree
    assert tree["AGENTS.md"][1] == 0o600
    assert tree["skill/run.sh"][1] & 0o100
    assert not tree["CLAUDE.md"][1] & 0o111


def test_replaced_text_is_a_plain_file_that_git_does_not_see(root):
    git(root, "init", "-q")

    outcome = apply(root, REPLACE)

    assert (root / outcome.kept_in / "0-AGENTS.md.old").read_bytes() == b"Use tabs.\n"
    assert ".syncd" not in git(root, "status", "--porcelain")
    assert apply(root, CREATE).kept_in is None


def test_doing_nothing_leaves_no_trace(root):
    before = snapshot(root)

    assert apply(root) == apply(root, Change("same.md", b"x", b"x")) == Outcome()
    with pytest.raises(ZeroDivisionError), writing(str(root)):
        raise ZeroDivisionError

    assert snapshot(root) == before


@pytest.mark.parametrize(
    "path",
    [
        *("../out.md", "a/../../out.md", "{outside}/out.md", "", "a//b", "a\0b", "..\\out.md"),
        *(".git/hooks/pre-commit", "a/.GIT/config", ".git", ".g\u200cit/x", "GIT~1/x", ".git./x"),
        *(f"{STATE}/.gitignore", ".syncd", "linked/out.md", "linked/new/out.md", "skill/out.md"),
        *("AGENTS.md/below.md", "new.md/below.md", "empty", "pipe", "new/" + "n" * 300),
    ],
)
def test_refuses_a_path_it_may_not_or_cannot_write(root, path):
    (root.parent / "outside").mkdir()
    (root / "linked").symlink_to("../outside")
    os.mkfifo(root / "pipe")
    before = snapshot(root.parent)

    with pytest.raises(Refusal) as refused:
        apply(root, CREATE, Change(path.format(outside=root.parent / "outside"), None, b"x"))

    assert refused.value.hint
    assert snapshot(root.parent) == before


def test_refuses_to_write_through_a_link_of_the_same_run(root):
    with pytest.raises(Refusal, match="both a file and a folder"):
        apply(root, Change("up", None, Link("..")), Change("up/out.md", None, b"x"))


def test_replaces_a_link_and_leaves_its_target(root):
    (root.parent / "theirs.md").write_text("Theirs.\n")
    (root / "new.md").symlink_to("../theirs.md")

    assert apply(root, CREATE).raced == ["new.md"]
    assert apply(root, Change("new.md", Link("../theirs.md"), b"Ours.\n")).raced == []

    assert not (root / "new.md").is_symlink()
    assert (root.parent / "theirs.md").read_text() == "Theirs.\n"


@pytest.mark.parametrize("change", [REPLACE, DELETE, CREATE])
def test_a_save_after_the_plan_stays_in_place(root, any_system, change):
    (root / change.path).write_text("Mine.\n")

    outcome = apply(root, change, Change("other.md", None, b"x"))

    assert outcome == Outcome(raced=[change.path])
    assert (root / change.path).read_text() == "Mine.\n"
    assert (root / "other.md").exists()


@pytest.mark.parametrize("by_rename", [False, True])
@pytest.mark.parametrize("change", [REPLACE, DELETE])
def test_a_save_after_the_last_look_stays_too(root, any_system, monkeypatch, change, by_rename):
    target, read = root / change.path, disk.read

    def read_then_save(path):
        content = read(path)
        if path == str(target) and content == change.before:
            saved = root / "saving" if by_rename else target
            saved.write_text("Mine.\n")
            saved.rename(target)
        return content

    monkeypatch.setattr(disk, "read", read_then_save)

    assert apply(root, change).raced == [change.path]
    assert target.read_text() == "Mine.\n"


@pytest.mark.parametrize("change", [REPLACE, DELETE])
def test_a_save_into_the_displaced_file_is_kept_and_named_once(root, any_system, change):
    with (root / change.path).open("a") as editor:
        apply(root, change)
        editor.write("Mine.\n")

    (notice,) = recover(root)

    (kept,) = (root / STATE / "kept").glob("*.old")
    assert kept.read_text() == "Use tabs.\nMine.\n"
    assert str(kept.relative_to(root)) in notice
    assert recover(root) == []


@pytest.mark.parametrize("folders_lock", [True, False])
def test_a_second_writer_is_refused_until_the_first_ends(root, monkeypatch, folders_lock):
    flock = fcntl.flock

    def as_on_nfs(descriptor, operation):
        if os.path.isdir(descriptor):
            raise OSError(errno.EBADF, "Bad file descriptor")
        flock(descriptor, operation)

    monkeypatch.setattr(lock, "PATIENCE", 0.1)
    if not folders_lock:
        monkeypatch.setattr(fcntl, "flock", as_on_nfs)
        monkeypatch.setattr(tempfile, "tempdir", str(root.parent))

    with writing(str(root)), pytest.raises(Refusal, match="another syncd"):
        apply(root, CREATE)

    assert apply(root, CREATE) == Outcome()
    assert (root / "new.md").exists()
