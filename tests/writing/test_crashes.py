"""Kills before every write, full disks, read-only folders and mount points."""

import os
import resource
import shutil
import subprocess
from contextlib import suppress
from itertools import count

import pytest

from syncd.errors import Refusal
from syncd.files import disk
from syncd.files.change import Change
from syncd.writing.journal import interrupted
from tests.writing.scene import (
    INIT,
    STATE,
    apply,
    git,
    in_namespace,
    interrupt,
    killed_at,
    lay_out,
    recover,
    snapshot,
    undo,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
MOUNTS = ("--map-root-user", "--mount")


def ends(root):
    """The tree before and after `INIT`."""
    old = snapshot(root)
    apply(root, *INIT)
    return old, snapshot(root, state=False)


def killed(folder, work, prepare=lambda root: None):
    """Yields a project for each point at which the work can be killed."""
    for point in count():
        root = lay_out(folder / str(point))
        git(root, "init", "-q", "--template=")  # So that `undo` looks no further up.
        prepare(root)
        if not killed_at(point, lambda root=root: work(root)):
            assert point > len(INIT)
            return
        yield root


def assert_whole(root):
    tree = snapshot(root)
    for change in INIT:
        allowed = [change.before, change.after]
        if not disk._system_call("renameat2"):
            allowed.append(None)  # Between the two renames that stand in for a swap.
        assert tree.get(change.path, [None])[0] in allowed


def test_a_killed_run_is_finished_or_never_began(root, any_system):
    old, new = ends(root)
    for each in killed(root.parent, lambda root: apply(root, *INIT)):
        assert_whole(each)
        pending = interrupted(str(each))

        notices = [notice for notice in recover(each) if ".git/syncd/kept" not in notice]

        assert notices == ["Finished an interrupted `syncd render`."] * pending
        assert snapshot(each, state=False) == new or (not pending and snapshot(each) == old)
        assert not interrupted(str(each))
        assert not pending or len(list(each.glob(".git/syncd/kept/*.old"))) == 3
        assert not list(each.glob(f"{STATE}/*.tmp"))


def test_a_killed_run_can_be_undone_from_where_it_stopped(root, any_system):
    for each in killed(root.parent, lambda root: apply(root, *INIT)):
        with suppress(Refusal):  # It had not begun.
            undo(each)

        assert snapshot(each) == snapshot(root)


def test_a_killed_undo_is_finished_by_the_next(root):
    for each in killed(root.parent, undo, prepare=lambda root: apply(root, *INIT)):
        assert_whole(each)

        with suppress(Refusal):  # It had only the history left to clear.
            undo(each)

        assert snapshot(each) == snapshot(root)


def test_a_killed_recovery_is_finished_by_the_next(root):
    _, new = ends(root)
    for each in killed(root.parent, recover, prepare=lambda root: interrupt(root, *INIT)):
        recover(each)

        assert snapshot(each, state=False) == new


def test_recovery_keeps_edits_and_enters_no_new_link(root):
    interrupt(root, *INIT)
    (root / "AGENTS.md").write_text("Edited since.\n")
    (root.parent / "outside").mkdir()
    (root / "empty/new").symlink_to(root.parent / "outside")

    notices = recover(root)

    assert "AGENTS.md and empty/new/rule.md" in notices[1]
    assert (root / "AGENTS.md").read_text() == "Edited since.\n"
    assert os.listdir(root.parent / "outside") == []
    assert (root / "rules").is_file()


def test_a_file_too_large_to_write_changes_nothing(root):
    before, limits = snapshot(root), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        with pytest.raises(Refusal, match="too large; nothing was changed") as refused:
            apply(root, *INIT, Change("long.md", None, b"x" * 5000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert refused.value.path == "long.md"
    assert snapshot(root) == before


def mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)


def fill_the_disk(folder):
    mount("-t", "tmpfs", "-o", "size=1m,nr_inodes=1000", "none", folder)
    old, new = ends(lay_out(folder / "root"))
    stops = set()
    for resource_name in ("blocks", "inodes"):
        for room in range(20):
            shutil.rmtree(folder / "root")
            root, usage = lay_out(folder / "root"), os.statvfs(folder)
            if resource_name == "blocks":
                limit = f"size={(usage.f_blocks - usage.f_bfree + room) * usage.f_bsize}"
            else:
                limit = f"nr_inodes={usage.f_files - usage.f_ffree + room}"
            mount("-o", f"remount,{limit}", "--options-source=disable", "none", folder)
            try:
                apply(root, *INIT)
            except Refusal as refusal:
                assert "no space left" in refusal.message
                assert "Free some disk space" in refusal.hint
            assert_whole(root)
            mount(
                "-o", "remount,size=1m,nr_inodes=1000", "--options-source=disable", "none", folder
            )
            stop = "midway" if recover(root) else "start" if snapshot(root) == old else "end"
            assert stop == "start" or snapshot(root, state=False) == new
            stops.add(stop)
    assert stops == {"start", "midway", "end"}


def test_a_disk_that_fills_at_any_point(tmp_path):
    in_namespace(fill_the_disk, tmp_path, *MOUNTS)


def lock_a_folder(root):
    for folder in ("old/deep", "empty", "."):
        (root / folder).chmod(0o555)
        before = snapshot(root)
        with pytest.raises(Refusal, match="read-only; nothing was changed"):
            apply(root, *INIT)
        assert snapshot(root) == before
        (root / folder).chmod(0o755)

    interrupt(root, *INIT)
    (root / "empty").chmod(0o555)
    with pytest.raises(Refusal, match="permission denied; every file is whole"):
        recover(root)
    (root / "empty").chmod(0o755)
    assert recover(root) == ["Finished an interrupted `syncd init`."]


def test_a_read_only_folder(root):
    in_namespace(lock_a_folder, root, "--user")  # There, even root has no special rights.


def cross_a_mount_point(folder):
    changes = [
        Change("old/deep/rule.md", b"Old.\n", b"New.\n"),
        Change("old/deep/new.md", None, b"New.\n"),
        Change("rules/one.md", b"One.\n", None),
    ]

    def prepare(root):
        for name in ("old", "rules"):
            mount("--bind", root / name, root / name)

    root = lay_out(folder / "whole")
    prepare(root)
    old = snapshot(root)
    apply(root, *changes)
    new = snapshot(root, state=False)
    assert new["old/deep/rule.md"][0] == new["old/deep/new.md"][0] == b"New.\n"
    for finish in (True, False):
        for each in killed(folder / str(finish), lambda root: apply(root, *changes), prepare):
            if finish and interrupted(str(each)):
                assert len(recover(each)) == 1
                assert snapshot(each, state=False) == new
            with suppress(Refusal):
                undo(each)
            assert snapshot(each) == old


def test_a_folder_on_another_mount(tmp_path):
    in_namespace(cross_a_mount_point, tmp_path, *MOUNTS)
