import json
import os
import shutil
import sys

import pytest

SETTINGS = ".claude/settings.local.json"
THEIRS = {
    "permissions": {"allow": ["Bash(echo é)"]},
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "x"}]}]},
}


def commands(project):
    groups = json.loads(project.read(SETTINGS))["hooks"]["PreToolUse"]
    return [handler["command"] for group in groups for handler in group["hooks"]]


def test_git_would_not_add_the_settings_and_uninstall_leaves_nothing(project):
    project.write("src/a.py", "")
    project.commit()
    exclude = project.read(".git/info/exclude")

    project.ok("hook", "install", cwd="src")

    assert sys.executable in commands(project)[0]
    assert project.git("status", "--porcelain") == ""
    project.ok("hook", "uninstall")
    assert not project.exists(".claude") and project.read(".git/info/exclude") == exclude


def test_settings_that_are_there_stay(project):
    text = json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n"
    project.write(SETTINGS, text)
    (project.root / SETTINGS).chmod(0o600)

    project.ok("hook", "install", "claude")
    assert "already" in project.ok("hook", "install", "claude").out

    assert len(commands(project)) == 2 and commands(project)[0] == "x"
    project.ok("hook", "uninstall", "claude")
    assert project.read(SETTINGS) == text
    assert (project.root / SETTINGS).stat().st_mode & 0o777 == 0o600


def test_installing_from_another_python_replaces_the_hook(project, monkeypatch):
    project.ok("hook", "install", "claude")
    monkeypatch.setattr(sys, "executable", "/my tools/$python")

    project.ok("hook", "install", "claude")

    [command] = commands(project)
    assert "then '/my tools/$python' -P -m syncd hook run claude" in command


@pytest.mark.parametrize("how", ["tracked", "unignored", "no repository"])
def test_settings_that_git_would_add_get_no_path_of_this_machine(project, how):
    if how == "tracked":
        project.write(SETTINGS, "{}")
        project.commit()
    elif how == "unignored":
        project.write(".gitignore", f"!{SETTINGS}\n")
    else:
        shutil.rmtree(project.root / ".git")

    assert "from the PATH" in project.ok("hook", "install", "claude").out

    assert os.path.dirname(sys.executable) not in project.read(SETTINGS)
    assert "then syncd hook run claude" in commands(project)[0]


@pytest.mark.parametrize("text", ["{", "[]", '{"hooks": 1}', '{"hooks": {"PreToolUse": {}}}'])
def test_broken_settings_are_left_alone(project, text):
    project.write(SETTINGS, text)

    result = project.run("hook", "install", "claude")

    assert result.code == 2 and "settings.local.json: these settings cannot be read" in result.err
    assert project.read(SETTINGS) == text


def test_nothing_is_written_through_a_link(project, home):
    project.link(".claude", home)

    assert project.run("hook", "install", "claude").code == 1
    assert list(home.iterdir()) == []
