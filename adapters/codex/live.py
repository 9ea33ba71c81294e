"""Codex's hook events. It runs on every tool call: see `syncd.live.events`."""

from syncd.live.events import READ, RESUME, START, WRITE, Event

from ..common.tool_calls import Values, named, shell_paths, text
from ..common.tool_calls import nested_answer as answer

__all__ = ["answer", "read"]

_KINDS = {
    "SessionStart": START,
    "SubagentStart": START,
    "UserPromptSubmit": RESUME,
    "PreToolUse": WRITE,
    "PostToolUse": READ,
}


def read(values: Values) -> Event | None:
    name, session, cwd = (text(values, key) for key in ("hook_event_name", "session_id", "cwd"))
    if name not in _KINDS or not session or not cwd:
        return None
    kind = RESUME if text(values, "source") == "resume" else _KINDS[name]
    # In a tool's event, `cwd` is where that tool ran.
    start = text(values, "workspace_cwd") or cwd
    event = Event(kind, session, start, subagent=text(values, "agent_id"), name=name)
    tool, given = text(values, "tool_name"), values.get("tool_input")
    if values.get("tool_target_is_remote"):
        return event
    if kind == WRITE and tool == "apply_patch":  # Also one that was typed as a shell command.
        from ..common.patches import writes

        event.writes = writes(text(given, "command"), cwd)
    elif tool == "Bash":
        event.paths = [cwd, *shell_paths(text(given, "command"), cwd)]
    elif tool == "view_image":
        event.paths = named(given, "path")
    return event
