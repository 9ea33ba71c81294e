"""The installed hook in the real Claude Code, with a stand-in for the model."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from conformance import real

pytestmark = pytest.mark.skipif(not real.installed(), reason="run conformance/install.sh")


def session(home, cwd, *calls):
    """All that the model was sent."""
    (home / "tmp").mkdir(exist_ok=True)
    env = {
        "PATH": f"{real.PROGRAMS}/node_modules/.bin:{real.PROGRAMS}/node/bin:/usr/bin:/bin",
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "TMPDIR": str(home / "tmp"),
        "XDG_RUNTIME_DIR": str(home / "tmp"),
    }
    done = subprocess.run(
        ["unshare", "-n", sys.executable, "-m", "tests.hooks.claude_session", cwd],
        cwd=Path(__file__).parents[2],
        env=env,
        input=json.dumps(calls),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def write(file, content):
    return "Write", {"file_path": str(file), "content": content}


@pytest.mark.parametrize("start", ["project", "project/src", "second/src"])
def test_a_local_file_that_would_switch_off_agents_md_is_stopped(project, home, start):
    project.write("AGENTS.md", "Use tabs.\n")
    project.write("src/a.py", "")
    project.commit()
    project.git("worktree", "add", "--quiet", "../second")
    project.ok("hook", "install", "claude")
    cwd = project.root.parent / start

    sent = session(
        home, cwd, write(cwd / "CLAUDE.local.md", "Be kind.\n"), write(cwd / "b.py", "b = 1\n")
    )

    assert not (cwd / "CLAUDE.local.md").exists()
    assert (cwd / "b.py").exists()
    assert "syncd stopped this write" in sent
    assert 'of this file ("Use tabs."): it would be hidden by' in sent


def test_an_edit_to_an_output_is_sent_to_its_rule_and_a_note_arrives(project, home):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.ok("hook", "install", "claude")
    file = {"file_path": str(project.root / "AGENTS.md")}
    change = {"old_string": "Use tabs.", "new_string": "Use spaces."}
    nested = write(project.root / "src/AGENTS.md", "Add types.\n")

    sent = session(home, project.root, ("Read", file), ("Edit", file | change), nested)

    assert "Use tabs." in project.read("AGENTS.md")
    assert f"Edit {project.root}/.syncd/rules/style.md instead" in sent
    assert project.exists("src/AGENTS.md")
    assert "syncd: after this write to src/AGENTS.md" in sent
