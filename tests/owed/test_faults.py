"""The hook fails open, and gives nothing that is not the team's or the user's own rules."""

import json
import os
import resource
import shutil
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from syncd.live import pulse, store
from syncd.live.command import command

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"[]", b"\xff\0", b"[" * 100_000, b'{"hook_event_name": 1, "cwd": []}', None],
    ids=["empty", "cut", "list", "binary", "deep", "types", "huge"],
)
def test_a_bad_event_gets_no_answer(agent, data):
    assert agent("codex").raw(b" " * 65 * 2**20 if data is None else data) == b""


def test_odd_paths_and_session_ids_do_no_harm(project, agent, home):
    project.write("api/GEMINI.md", "Api.\n")
    claude = agent("claude", session="../../x\0\ud800")

    for path in ("a\0b", "x/" * 5000, "\ud800", "../outside/api/a.py"):
        assert claude.read(path) == ""
    assert "Api." in claude.write("api/new.py", "")["additionalContext"]
    assert {file.parent for file in home.rglob("*") if file.is_file()} == {Path(store.place())}


def test_with_a_broken_source_the_outputs_stand_in_until_it_is_mended(project, agent):
    project.rule("api", "Api.", folder="api")
    project.ok("render")
    project.write(".syncd/rules/bad.md", "---\nnonsense: 1\n---\nWeb.\n")
    codex = agent("codex")

    assert "Api." in codex.read("api/a.py")
    assert ".syncd/rules/bad.md" in pulse.last_fault("codex")[1]
    project.rule("bad", "Web.", folder="web")
    assert "Web." in codex.read("web/b.py")


def test_nothing_comes_from_outside_or_from_ignored_files(project, agent, tmp_path):
    (tmp_path / "outside.md").write_text("LEAK outside\n")
    project.write(".gitignore", "private.md\nweb/AGENTS.md\n")
    project.write("private.md", "LEAK ignored\n")
    project.write("web/AGENTS.md", "LEAK nested\n")
    project.write(".syncd/local/theirs.md", "LEAK tracked\n")
    project.link("api/AGENTS.md", tmp_path / "outside.md")
    project.link("linked.md", "private.md")
    project.link(".cursor/rules/a.mdc", "../../private.md")
    project.link(".claude/rules/b.md", "../../../outside.md")
    imports = f"@../../private.md @../../linked.md @../../../outside.md @{tmp_path}/outside.md"
    project.write(".claude/rules/c.md", f"{imports}\n\nUse {TOKEN} here.\n")
    project.commit()
    codex = agent("codex")

    sent = codex.start() + codex.read("api/a.py") + codex.read("web/b.py")

    assert "Use ghp_[redacted] here." in sent
    assert "LEAK" not in sent


def test_a_repository_cannot_make_the_hook_run_its_code(project, agent):
    for name in ("json.py", "sitecustomize.py", "syncd/__init__.py"):
        project.write(name, "open('ran', 'w')\n")
    project.write("api/AGENTS.md", "Api.\n")
    project.commit()
    project.git("config", "core.fsmonitor", "touch ran; false")
    codex = agent("codex", "")
    event = {**codex.fields, "hook_event_name": "SessionStart", "source": "startup"}

    codex.raw(json.dumps(event).encode(), cwd=project.root)

    assert "Api." in codex.read("api/a.py")
    assert not project.exists("ran")


def test_on_a_full_disk_the_start_delivers_and_tool_calls_repeat_nothing(project, agent):
    project.write(".claude/rules/all.md", "Everywhere.\n")
    codex = agent("codex")

    def call(**fields):
        data = json.dumps(codex.fields | fields).encode()
        return codex.raw(data, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))

    assert b"Everywhere." in call(hook_event_name="SessionStart", source="startup")
    assert (
        call(hook_event_name="PostToolUse", tool_name="Bash", tool_input={"command": "ls"}) == b""
    )


def test_the_guard_and_the_start_need_no_state_folder(project, agent, home):
    (home / ".local").write_text("")
    project.write("AGENTS.md", "Use tabs.\n")
    project.write(".cursor/rules/all.mdc", "---\nalwaysApply: true\n---\nEverywhere.\n")
    claude = agent("claude")

    assert "Everywhere." in claude.start()
    assert claude.write("CLAUDE.local.md", "Mine.\n")["permissionDecision"] == "deny"


def test_without_its_dependencies_the_hook_is_silent(project, tmp_path):
    python, *options, entry, name = command("codex")
    package = Path(entry).parents[1]
    shutil.copytree(package / "live", tmp_path / "left/syncd/live")
    words = [python, *options, str(tmp_path / "left/syncd/live/entry.py"), name]

    done = subprocess.run(words, input=b"{}", capture_output=True)

    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_state_is_private_survives_damage_and_is_cleaned_up(project, agent):
    project.write("api/AGENTS.md", "Api.\n")
    codex, folder = agent("codex"), Path(store.place())
    codex.start()
    files = list(folder.glob("codex-*"))

    assert {stat.S_IMODE(each.stat().st_mode) for each in (folder, *files)} == {0o700, 0o600}
    for file in files:
        file.write_bytes(b"damaged")
    assert "Api." in codex.read("api/a.py")
    for file in files:
        os.utime(file, (0, time.time() - 31 * 86_400))
    agent("codex", session="two").start()
    assert not any(file.exists() for file in files)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_beside_the_installed_hook_a_write_is_judged_once(project, agent, order):
    project.write("AGENTS.md", "Use tabs.\n")
    claude = agent("claude")
    claude.start()
    given = {"file_path": str(project.root / "CLAUDE.local.md"), "content": "Mine.\n"}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": given}
    hooks = [command("claude"), [sys.executable, "-m", "syncd", "hook", "run", "claude"]]
    data = json.dumps(claude.fields | event).encode()

    said = [subprocess.run(hooks[n], input=data, capture_output=True).stdout for n in order]

    assert b"syncd stopped this write" in said[0]
    assert said[1] == b""


def test_a_tool_call_imports_nothing_heavy(project, agent):
    project.write(".cursor/rules/py.mdc", "---\nglobs: **/*.py\n---\nPython.\n")
    claude = agent("claude")
    claude.start()
    given = {"file_path": str(project.root / "new.py"), "content": ""}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": given}
    python, *rest = command("claude")

    data = json.dumps(claude.fields | event).encode()
    done = subprocess.run([python, "-X", "importtime", *rest], input=data, capture_output=True)

    imported = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert b"Python." in done.stdout
    assert not imported & {"typing", "dataclasses", "pathlib", "site", "subprocess", "hashlib"}
