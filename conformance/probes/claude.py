"""Claude Code, against a stand-in for the Anthropic Messages API."""

import json
import subprocess
from pathlib import Path
from typing import Any

from conformance.stand_in import serve, strings
from conformance.vocabulary import Setting, Vocabulary

MODES = ("claude-md", "claude-md-and-agents-md", "claude-md-and-agents-md", "managed-only")
EXCLUDES = ("**/CLAUDE.md", "**/AGENTS.md", "{top}/CLAUDE.md", "**/rules/**", "**/docs/*", "src/**")
VOCABULARY = Vocabulary(
    names=(
        "CLAUDE.md",
        "AGENTS.md",
        "CLAUDE.local.md",
        ".claude/CLAUDE.md",
        ".claude/AGENTS.md",
        "~/.claude/CLAUDE.md",
    ),
    rules=(
        ".claude/rules/*.md",
        ".claude/rules/*.md",
        ".claude/rules/*.md",
        "~/.claude/rules/*.md",
    ),
    rules_unordered=True,
    skills=(".claude/skills", ".claude/skills", ".agents/skills", "~/.claude/skills"),
    settings=(
        Setting(
            ("~/.claude/settings.json",),
            tuple(
                json.dumps(
                    {
                        "pluginConfigs": {
                            "cc-plugin-agents-md@builtin": {"options": {"instructionFiles": mode}}
                        }
                    }
                )
                for mode in MODES
            ),
        ),
        Setting(
            (".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"),
            (
                *(json.dumps({"claudeMdExcludes": [glob]}) for glob in EXCLUDES),
                '{"enabledPlugins": {"cc-plugin-agents-md@builtin": false}}',
            ),
        ),
        Setting(
            ("~/.claude.json",),
            ("{}", '{"projects": {"{top}": {"hasClaudeMdExternalIncludesApproved": true}}}'),
        ),
    ),
    switches={"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"},
    moves={"CLAUDE_CONFIG_DIR": "~/.claude"},
    limits=(40_000, 100_000, 150_000),
    imports=True,
)


def launch(agents: Path, url: str, env: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    provider = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "made-up",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_TMPDIR": env["TMPDIR"],
    }
    return [str(agents / "node_modules/.bin/claude"), "-p", "hello"], {**env, **provider}


def ask(agents: Path, home: Path, cwd: Path, touch: list[Path], env: dict[str, str]) -> str:
    unread = list(touch)

    def reply(path: str, body: Any) -> tuple[str, str]:
        if not is_main_loop(path, body):
            return "application/json", "{}"
        return "text/event-stream", turn(unread.pop(0) if unread else None, len(unread))

    with serve(reply) as (url, requests):
        command, env = launch(agents, url, env)
        run = subprocess.run(
            [*command, "--allowedTools", "Read"],
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
    sent = [body for path, body in requests if is_main_loop(path, body)]
    if len(sent) <= len(touch):
        raise RuntimeError(f"claude sent {len(sent)} requests: {run.stdout}{run.stderr}")
    return "\n".join(strings([sent[-1].get("system"), sent[-1]["messages"]]))


def is_main_loop(path: str, body: Any) -> bool:
    """Side requests, such as token counts and titles, use another path or offer no tools."""
    return path.partition("?")[0] == "/v1/messages" and bool(body.get("tools"))


def turn(file: Path | None, number: int) -> str:
    """A streamed answer that reads the file, or that ends the conversation."""
    block: dict[str, Any]
    if file:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": "Read", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"file_path": str(file)})}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "done"}
    return stream(f"msg_{block.get('id')}", block, delta, "tool_use" if file else "end_turn")


def stream(
    message_id: str, block: dict[str, Any], delta: dict[str, str], stop_reason: str, tokens: int = 1
) -> str:
    """The events of an answer that has one block."""
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {"id": message_id, "role": "assistant", "content": [], "usage": usage}
    events: list[dict[str, Any]] = [
        {"type": "message_start", "message": {"type": "message", "model": "stand-in", **message}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
