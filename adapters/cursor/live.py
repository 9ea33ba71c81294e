"""Cursor's documented hook events. It runs on every tool call: see `syncd.live.events`."""

from syncd.live.events import READ, START, WRITE, Event, Reply, Write

from ..common.tool_calls import Values, edit, named, overwrite, shell_files, table, text

_KINDS = {"sessionStart": START, "preCompact": START, "preToolUse": WRITE, "postToolUse": READ}


def read(values: Values) -> Event | None:
    name, session = text(values, "hook_event_name"), text(values, "conversation_id", "session_id")
    folders = named(values, "workspace_roots", "cwd")
    if name not in _KINDS or not session or not folders:
        return None
    event = Event(_KINDS[name], session, folders[0])
    if name in ("preCompact", "preToolUse"):  # They take no text for the model but a denial.
        event.limit = 0
    tool, given = text(values, "tool_name"), table(values.get("tool_input"))
    if event.kind == WRITE:
        event.writes, event.loads = _writes(given), True
    elif tool == "Shell":
        folder = text(given, "working_directory") or text(values, "cwd") or event.cwd
        event.paths = shell_files(text(given, "command"), folder)
    elif tool in ("Read", "Write"):
        event.paths, event.loads = named(given, "file_path", "path"), True
    return event


def answer(event: Event, reply: Reply) -> object:
    if reply.deny:
        return {"permission": "deny", "user_message": reply.text, "agent_message": reply.text}
    return {"additional_context": reply.text}


def _writes(given: Values) -> list[Write]:
    path = text(given, "file_path", "path")
    if "old_string" in given:
        change = text(given, "old_string"), text(given, "new_string")
        return edit(path, [change], given.get("replace_all"))
    if "content" in given or "contents" in given:
        return overwrite(path, text(given, "content", "contents"))
    return []
