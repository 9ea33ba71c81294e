"""`undo` after the commands that write outside the history."""

import shutil

import pytest

from tests.writing.scene import snapshot

SETTINGS = ".claude/settings.local.json"


def everything(project):
    own = [snapshot(project.root / ".git" / name) for name in ("hooks", "info")]
    return [snapshot(project.root, state=False), *own]


@pytest.mark.parametrize("hook", ["none", "shell", "python", "link"])
def test_each_undo_reverses_the_last_command(project, hook):
    project.write("AGENTS.md", "Use tabs.\n")
    project.write("page.html", b"My own \xff page.\n")
    if hook == "link":
        project.link(".git/hooks/pre-commit", "../../tools/hook")
    elif hook != "none":
        project.write(".git/hooks/pre-commit", f"#!/bin/{'sh' if hook == 'shell' else hook}\n")
        (project.root / ".git/hooks/pre-commit").chmod(0o750)
    commands = ["init", "hook install", "report", "eject", "report -o page.html", "hook uninstall"]
    states = []
    for command in commands:
        states.append(everything(project))
        project.ok(*command.split())

    for command, state in zip(reversed(commands), reversed(states), strict=True):
        assert f"Undid `syncd {command.partition(' -')[0]}`" in project.ok("undo").out
        assert everything(project) == state
    assert "nothing to undo" in project.refused("undo")


@pytest.mark.parametrize("in_git", [True, False])
def test_hooks_are_undone_without_a_source(project, in_git):
    if not in_git:
        shutil.rmtree(project.root / ".git")
    before = everything(project)
    project.ok("hook", "install")
    project.ok("hook", "install")
    installed = everything(project)

    assert "Would undo `syncd hook install`" in project.ok("undo", "--dry-run").err
    assert everything(project) == installed
    project.ok("undo")
    assert everything(project) == before


def test_a_moved_project_still_undoes_its_hooks(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.ok("hook", "install")
    moved = type(project)(project.root.rename(project.root.with_name("moved")))

    moved.ok("undo")

    assert moved.exists("AGENTS.md") and not moved.exists(SETTINGS)


def test_later_settings_are_not_overwritten_and_the_older_run_is_not_undone_unasked(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.ok("hook", "install")
    project.replace(SETTINGS, '"hooks": {', '"model": "mine", "hooks": {')

    assert "cannot be undone" in project.refused("undo", "--dry-run")
    said = project.refused("undo")

    assert f"{SETTINGS} changed since" in said and "Run `syncd hook uninstall`." in said
    assert "the earlier `syncd render`" in said
    assert "Undid `syncd render`" in project.ok("undo").out


def test_a_change_to_the_daemons_list_is_named(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    for command in ("add", "add", "remove"):
        project.ok(command)

    for command in ("remove", "add"):
        assert f"was `syncd {command}`, and it cannot be undone" in project.refused("undo")
    assert "Undid `syncd render`" in project.ok("undo").out


@pytest.mark.parametrize("rendered_before", [True, False])
def test_a_deleted_history_does_not_make_the_hooks_the_last_command(project, rendered_before):
    project.rule("style", "Use tabs.")
    if rendered_before:
        project.ok("render")
    project.ok("hook", "install", "git")
    project.rule("style", "Use spaces.")
    project.ok("render")
    project.commit()
    project.git("clean", "-fdxq")

    assert "nothing to undo" in project.refused("undo")
    assert project.exists(".git/hooks/pre-commit")
