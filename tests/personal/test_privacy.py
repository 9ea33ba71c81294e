"""Personal and user-level text never enters a file that git tracks or would add."""

import random
import shutil

import pytest

from tests.conftest import Project
from tests.personal.scene import ALL, CONFIG, MINE, personal, undeliverable, would_commit
from tests.test_user import MAIN, User


def test_from_init_on_a_clone_ignores_personal_rules_without_running_syncd(project):
    project.ok("init")
    project.commit()
    clone = project.clone()

    personal(clone)

    assert would_commit(clone) == []


def test_a_source_without_that_ignore_file_is_told_and_mended(team):
    personal(team)
    assert ("exposed", ".syncd/local/me.md") in team.codes()

    team.ok("render")

    assert team.ok("check") and would_commit(team) == []


@pytest.mark.parametrize("path", [".syncd/local/me.md", "CLAUDE.local.md", CONFIG])
def test_a_staged_personal_file_fails_the_hook_and_a_committed_one_only_warns(team, path):
    personal(team)
    team.ok("render")
    team.git("add", "--force", path)
    assert team.run("check", "--staged").code == team.run("render").code == 1
    assert ("exposed", path) in team.codes("--staged")

    team.commit()

    clone = team.clone()
    assert clone.ok("check") and ("exposed", path) in clone.codes()
    before = clone.snapshot()
    clone.ok("render")
    assert clone.git("status", "--porcelain") == ""
    assert [name for name in clone.snapshot().keys() - before if "gitignore" not in name] == []


def test_a_committed_link_among_personal_rules_does_not_fail_ci(team):
    team.link(".syncd/local/me.md", "/nowhere/me.md")
    team.commit()

    assert team.clone().ok("check")


def test_a_tracked_file_at_an_outputs_path_gets_no_personal_text(team):
    team.write("CLAUDE.local.md", "Committed by someone.\n")
    team.commit()
    team.remove("CLAUDE.local.md")
    personal(team)

    team.ok("render", "--force")

    assert not team.exists("CLAUDE.local.md")
    assert "git tracks" in undeliverable(team)["CLAUDE.local.md"]


def test_a_negation_that_comes_later_takes_the_output_away(team):
    personal(team)
    team.ok("render")
    team.write(".gitignore", "*.log\n!*.md\n")
    assert ("exposed", "CLAUDE.local.md") in team.codes()

    team.ok("render")

    assert "`!*.md` in line 2 of .gitignore" in undeliverable(team)["CLAUDE.local.md"]
    assert team.run("undo").code == 1 and would_commit(team) == []
    team.append(".gitignore", "CLAUDE.local.md\n")
    team.ok("render")
    assert MINE in team.read("CLAUDE.local.md") and would_commit(team) == []


def test_the_exclude_file_keeps_other_lines_and_is_mended(team):
    personal(team)
    team.ok("render")
    team.write(".git/info/exclude", b"# Mine \xff\n*.log")
    assert ("exposed", CONFIG) in team.codes()

    team.ok("render")

    assert (team.root / ".git/info/exclude").read_bytes().startswith(b"# Mine \xff\n*.log\n# syncd")
    assert team.git("status", "--porcelain") == ""


def test_nothing_is_written_if_the_exclude_file_cannot_be(team):
    shutil.rmtree(team.root / ".git/info")
    team.write(".git/info", "")
    personal(team)

    assert team.run("render").code == 1

    assert not team.exists("CLAUDE.local.md")


def test_patterns_are_anchored_and_literal_in_a_nested_project(project):
    inner = Project(project.root / "a [b]")
    inner.rule("basics", "Team text.")
    personal(inner, folder="c*")
    for other in ("CLAUDE.local.md", "a [b]/cd/CLAUDE.local.md", "x/a [b]/c*/CLAUDE.local.md"):
        project.write(other, "Not ours.\n")

    inner.ok("render")

    assert inner.exists("c*/CLAUDE.local.md") and would_commit(project) == []
    assert project.git("ls-files").count("CLAUDE.local.md") == 3


def test_without_a_repository_a_later_git_init_adds_nothing(tmp_path):
    folder = Project(tmp_path / "plain")
    folder.rule("basics", "Team text.")
    folder.write(".gitignore", "CLAUDE.local.md\n")
    personal(folder)

    folder.ok("render")

    assert MINE in folder.read("CLAUDE.local.md") and "git init" in undeliverable(folder)[CONFIG]
    folder.git("init", "--quiet")
    assert would_commit(folder) == []


def test_a_dry_run_keeps_personal_text_out_of_the_patch(team):
    personal(team)
    team.rule("more", "A new team rule.")
    before = team.snapshot(), team.read(".git/info/exclude")

    result = team.ok("render", "--dry-run")

    assert "A new team rule." in result.out and MINE not in result.out and MINE in result.err
    assert (team.snapshot(), team.read(".git/info/exclude")) == before


@pytest.mark.parametrize("command", ["undo", "eject", "adopt"])
def test_no_other_commands_patch_has_personal_text(team, command):
    personal(team)
    team.rule("more", "A new team rule.")
    team.ok("render")
    if command == "adopt":
        team.replace("CLAUDE.local.md", "is personal", "is private")

    result = team.ok(command, "--dry-run")

    assert "MK_MINE" not in result.out and "MK_MINE" in result.err


COMMANDS = (
    *(["render"], ["render"], ["render", "--force"], ["undo"], ["undo"], ["eject"], ["init"]),
    *(["adopt"], ["adopt"], ["adopt", "--keep", "output"], ["report"], ["report", "--personal"]),
)
USER_COMMANDS = (["render"], ["render", "--force"], ["adopt"], ["undo"], ["eject"], ["init"])
NEGATIONS = ("!*.md", "!*", "!.claude/**", "!/.codex/config.toml", ".*\n!.syncd/\n!*.mdc")
SLOTS = ("CLAUDE.local.md", "sub/GEMINI.personal.md", CONFIG, ".pi/APPEND_SYSTEM.md")
SCOPES = ({}, {}, {"folder": "sub"}, {"folder": "n [e]w"}, {"paths": ["**/*.py"]}, {"when": "due"})


def act(rng, project, word):
    """One thing that a person does. None of them puts personal text where git would add it."""
    ignored = project.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
    files = sorted(path for path in ignored.split("\0") if path and ".state/" not in path)
    holders = [path for path in files if "MK_MINE" in project.read(path)]
    choice = rng.randrange(7)
    if choice < 2 and project.git("check-ignore", ".syncd/local/new.md", check=False):
        personal(project, rng.choice("abc"), f"- {word}", **rng.choice(SCOPES))
    elif choice == 2 and holders:
        project.replace(rng.choice(holders), "MK_MINE", f"{word} MK_MINE")
    elif choice == 3 and holders:
        project.remove(rng.choice(holders))
    elif choice == 4:
        path = rng.choice(["CLAUDE.local.md", "AGENTS.override.md"])
        exclude = project.git("rev-parse", "--git-path", "info/exclude").strip()
        project.append(exclude, "/AGENTS.override.md\n")
        if project.git("check-ignore", path, check=False):
            project.write(path, f"- {word} by hand.\n")
    elif choice == 5 and project.exists(".syncd/config.toml"):
        project.rule(rng.choice("xy"), f"Team text {rng.random()}.", **rng.choice(SCOPES))
    elif choice == 6:
        project.commit()


def act_at_home(rng, me, project, word):
    """User-level text changes, or a file of the project comes to link to it or import it."""
    main, choice = me.root / rng.choice(list(MAIN.values())), rng.randrange(4)
    path = f"folder{rng.getrandbits(32)}/{rng.choice(['AGENTS.md', 'CLAUDE.md'])}"
    if choice == 0:
        me.rule(rng.choice("abc"), f"- {word}", **rng.choice(SCOPES[-2:] + SCOPES[:1]))
    elif choice == 1 and main.exists():
        me.append(main, f"\n- {word} by hand.\n")
    elif choice == 2:
        project.link(path, main)
    else:
        project.write(path, f"See this:\n\n@{rng.choice([main, '~/.claude/CLAUDE.md'])}\n")


@pytest.mark.parametrize("seed", range(20))
def test_after_any_commands_git_add_stages_no_personal_or_user_level_text(project, home, seed):
    rng, me = random.Random(seed), User(home.resolve())
    me.write(MAIN["claude"], "- MK_MINE_EVERYWHERE\n")
    me.ok("init", "--agents", ",".join(MAIN))
    project.write("sub/main.py", "")
    if rng.random() < 0.5:
        project.write(".gitignore", rng.choice(NEGATIONS) + "\n")
    for path in rng.sample(SLOTS, rng.randint(0, 2)):
        project.write(path, "# The team's own.\n")
    project.commit()
    project.run("init", "--agents", ",".join(ALL))
    personal(project)
    project.run("render")
    checkouts, done = [project], []
    for step in range(14):
        if step == 7 and rng.random() < 0.5:
            project.commit()
            project.git("worktree", "add", "--quiet", "--detach", "../work")
            checkouts.append(Project(project.root.with_name("work")))
        checkout = rng.choice(checkouts)
        act(rng, checkout, f"MK_MINE_{step}")
        if rng.random() < 0.4:
            act_at_home(rng, me, checkout, f"MK_MINE_USER_{step}")
            done.append([*rng.choice(USER_COMMANDS), "--user"])
            assert "Traceback" not in checkout.run(*done[-1]).err
        done.append(rng.choice(COMMANDS))

        result = checkout.run(*done[-1])

        assert result.code in (0, 1, 2) and "Traceback" not in result.err, result.text
        assert [would_commit(each) for each in checkouts] == [[]] * len(checkouts), done
