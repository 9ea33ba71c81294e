"""What the probes share: a chat-completions model that reads files, and one run of a program."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from conformance.stand_in import Reply, Request


def reader(touch: list[Path], tool: str, argument: str) -> Reply:
    """A model that calls `tool` on each path, one a turn, and then stops."""

    def reply(path: str, body: Any) -> tuple[str, str]:
        body = body or {}
        done = sum(message["role"] == "tool" for message in body.get("messages", []))
        delta: dict[str, Any] = {"role": "assistant", "content": "ok"}
        finish = "stop"
        if body.get("tools") and done < len(touch):
            function = {"name": tool, "arguments": json.dumps({argument: str(touch[done])})}
            call = {"index": 0, "id": f"call_{done}", "type": "function", "function": function}
            delta, finish = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
        choices = [{"index": 0, "delta": delta}, {"index": 0, "delta": {}, "finish_reason": finish}]
        events = [json.dumps({"id": "chat", "choices": [choice]}) for choice in choices]
        return "text/event-stream", "".join(f"data: {each}\n\n" for each in [*events, "[DONE]"])

    return reply


def last_turn(
    command: Sequence[str | Path], cwd: Path, env: dict[str, str], requests: list[Request]
) -> Any:
    """Runs the program. Returns its last request with tools, since side requests offer none."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env={**env, "PWD": str(cwd)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=120,
        check=False,
    )
    turns = [body for _, body in requests if body and body.get("tools")]
    if result.returncode or not turns:
        status = f"exit status {result.returncode} after {len(turns)} requests"
        raise RuntimeError(f"{command[0]}: {status}\n{(result.stdout + result.stderr)[-2000:]}")
    return turns[-1]
