"""A linked worktree has the personal rules of its main checkout."""

import pytest

from conformance import real
from tests.conftest import Project
from tests.layers.personal.scene import (
    CLAUDE,
    MINE,
    markers,
    personal,
    trust,
    undeliverable,
    would_commit,
)


def worktree(team, path="../work"):
    personal(team)
    team.ok("render")
    team.git("worktree", "add", "--quiet", "--detach", path)
    return Project((team.root / path).resolve())


def test_a_new_worktree_follows_the_main_checkout(team, home):
    trust(home, team)
    work = worktree(team)
    personal(team, "release", "MK_MINE_WHEN", when="releasing")
    assert work.ok("check") and ("missing", CLAUDE) in work.codes()

    work.ok("render")

    assert markers(work.loaded("codex")) == ["MK_MINE", "MK_MINE_WHEN", "MK_TEAM"]
    assert ".codex/config.toml" not in undeliverable(work)
    personal(team, body="MK_MINE_LATER")
    work.ok("render")
    assert "MK_MINE_LATER" in work.loaded("claude") and would_commit(work) == []


def test_an_adopted_edit_becomes_the_worktrees_own_rule(team):
    work = worktree(team)
    work.ok("render")
    work.replace(CLAUDE, "is personal", "is for this branch")

    assert "this worktree's own" in work.ok("adopt").err

    assert "is for this branch" in work.read(".syncd/local/me.md")
    assert team.read(".syncd/local/me.md") == f"{MINE}\n" and would_commit(work) == []


def test_each_checkout_keeps_its_own_patterns(team):
    work = worktree(team)
    work.ok("render")
    team.remove(".syncd/local/me.md")

    team.ok("render")

    assert work.exists(CLAUDE) and would_commit(work) == []
    team.git("worktree", "remove", "--force", str(work.root))
    personal(team)
    team.ok("render")
    assert "worktrees/" not in team.read(".git/info/exclude")


@pytest.mark.parametrize("judge", ["model", "real"])
def test_claude_gets_them_once_in_a_worktree_inside_the_checkout(team, judge):
    if judge == "real" and not real.installed():
        pytest.skip("run conformance/install.sh")
    work = worktree(team, ".claude/worktrees/one")

    work.ok("render")

    loaded = real.show("claude", work.root) if judge == "real" else work.loaded("claude")
    assert sorted(markers(loaded)) == ["MK_MINE", "MK_TEAM"]
