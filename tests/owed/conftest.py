import json
import subprocess

import pytest

from syncd.live.command import command


class Agent:
    """Calls the hook as Claude Code or Codex does: a process for each event."""

    def __init__(self, name, root, session="one", **fields):
        self.name, self.root = name, root
        self.fields = {"session_id": session, "cwd": str(root), **fields}

    def raw(self, data, share=1, shares=1, **options):
        words = command(self.name, share, shares)
        done = subprocess.run(words, input=data, capture_output=True, timeout=60, **options)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    def send(self, event, share=1, shares=1, **fields):
        data = json.dumps({**self.fields, "hook_event_name": event, **fields}).encode()
        return json.loads(self.raw(data, share, shares) or "{}").get("hookSpecificOutput", {})

    def start(self, source="startup", **options):
        return self.send("SessionStart", source=source, **options).get("additionalContext", "")

    def read(self, path):
        tool, given = "Read", {"file_path": str(self.root / path)}
        if self.name == "codex":
            tool, given = "Bash", {"command": f"cat {path}"}
        reply = self.send("PostToolUse", tool_name=tool, tool_input=given)
        return reply.get("additionalContext", "")

    def write(self, path, text):
        given = {"file_path": str(self.root / path), "content": text}
        return self.send("PreToolUse", tool_name="Write", tool_input=given)


@pytest.fixture
def agent(project):
    for path in ("api/a.py", "api/a.ts", "web/b.py"):
        project.write(path, "")
    return lambda name, cwd="", **fields: Agent(name, project.root / cwd, **fields)
