"""Claude Code's hook events. It runs on every tool call: see `syncd.live.events`."""

from syncd.live.events import READ, RESUME, START, WRITE, Event, Write

from ..common.tool_calls import Values, edit, named, overwrite, shell_paths, table, text
from ..common.tool_calls import nested_answer as answer

__all__ = ["answer", "read"]

LIMIT = 9_800  # From 10,000 characters on, one hook's text becomes a short preview.
_WITHOUT_INSTRUCTIONS = ("Explore", "Plan")  # Subagents that get no CLAUDE.md.
_KINDS = {
    "SessionStart": START,
    "SubagentStart": START,
    "UserPromptSubmit": RESUME,
    "PreToolUse": WRITE,
    "PostToolUse": READ,
}


def read(values: Values) -> Event | None:
    name, session, cwd = (text(values, key) for key in ("hook_event_name", "session_id", "cwd"))
    # Cursor runs these hooks too, and has its own.
    if name not in _KINDS or not session or not cwd or "cursor_version" in values:
        return None
    kind = RESUME if text(values, "source") == "resume" else _KINDS[name]
    event = Event(kind, session, cwd, subagent=text(values, "agent_id"), limit=LIMIT, name=name)
    event.inherits = not event.subagent or text(values, "agent_type") not in _WITHOUT_INSTRUCTIONS
    tool, given = text(values, "tool_name"), table(values.get("tool_input"))
    if kind == WRITE:
        event.writes = _writes(tool, given)
    elif tool == "Bash":
        event.paths = shell_paths(text(given, "command"), cwd)
    elif tool in ("Read", "Write", "Edit", "NotebookEdit", "Grep"):
        event.paths = named(given, "file_path", "notebook_path", "path")
        event.loads = tool == "Read"
    return event


def _writes(tool: str, given: Values) -> list[Write]:
    path = text(given, "file_path")
    if tool == "Write":
        return overwrite(path, text(given, "content"))
    if tool == "Edit":
        change = text(given, "old_string"), text(given, "new_string")
        return edit(path, [change], given.get("replace_all"))
    return []
