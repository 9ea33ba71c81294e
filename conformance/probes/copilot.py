"""GitHub Copilot CLI, offline, with the stand-in as its own OpenAI-style provider."""

import json
import subprocess
from pathlib import Path
from typing import Any

from conformance.stand_in import serve, strings
from conformance.vocabulary import Vocabulary

VOCABULARY = Vocabulary(
    names=(
        "AGENTS.md",
        "CLAUDE.md",
        ".github/copilot-instructions.md",
        "GEMINI.md",
        ".claude/CLAUDE.md",
        "~/.copilot/copilot-instructions.md",
    ),
    rules=(
        ".github/instructions/*.instructions.md",
        ".github/instructions/*.instructions.md",
        ".claude/rules/*.md",
        "~/.copilot/instructions/*.instructions.md",
    ),
    rule_keys=("applyTo", "paths"),
    rule_lines=(
        'excludeAgent: "cloud-agent"',
        "excludeAgent: [coding-agent]",
        "excludeAgent: code-review",
    ),
    skills=(
        ".agents/skills",
        ".github/skills",
        ".claude/skills",
        "~/.agents/skills",
        "~/.copilot/skills",
    ),
    moves={
        "COPILOT_HOME": "~/.copilot",
        "COPILOT_CUSTOM_INSTRUCTIONS_DIRS": "~/.copilot/instructions",
    },
    imports=True,
)


def launch(agents: Path, url: str, env: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    provider = {
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": "made-up",
        "COPILOT_MODEL": "gpt-4.1",
        "COPILOT_OFFLINE": "true",
        # The program unpacks 235 MB of itself. Keep that out of each scratch home.
        "XDG_CACHE_HOME": str(agents / "cache"),
    }
    command = ["copilot", "-p", "hello", "--trust-folder", "--allow-all-tools", "--allow-all-paths"]
    return command, {**provider, **env}


def ask(agents: Path, home: Path, cwd: Path, touch: list[Path], env: dict[str, str]) -> str:
    def reply(path: str, body: Any) -> tuple[str, str]:
        if not is_turn(body):
            return stream({"content": "ok"}, "stop")
        done = sum(message["role"] == "tool" for message in body["messages"])
        if done >= len(touch):
            return stream({"content": "ok"}, "stop")
        view = {"name": "view", "arguments": json.dumps({"path": str(touch[done])})}
        call = {"index": 0, "id": f"call_{done}", "type": "function", "function": view}
        return stream({"tool_calls": [call]}, "tool_calls")

    with serve(reply) as (url, requests):
        command, env = launch(agents, url, env)
        run = subprocess.run(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
    turns = [body for _, body in requests if is_turn(body)]
    if not turns:
        raise RuntimeError(f"copilot sent no request:\n{run.stdout}{run.stderr}")
    return "\n".join(strings(turns[-1]["messages"]))


def is_turn(body: Any) -> bool:
    """Side requests, such as the one for a title, offer no tools."""
    return bool(body and body.get("tools"))


def stream(delta: dict[str, Any], finish: str) -> tuple[str, str]:
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": finish}
    chunk = {"id": "1", "object": "chat.completion.chunk", "model": "gpt-4.1", "choices": [choice]}
    return "text/event-stream", f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
