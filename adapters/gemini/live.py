"""Gemini CLI's hook events. It runs on every tool call: see `syncd.live.events`."""

import os

from syncd.live.events import READ, RESUME, START, WRITE, Event, Reply, Write

from ..common.tool_calls import Values, edit, named, overwrite, shell_files, table, text
from .transcripts import context

_KINDS = {"SessionStart": START, "BeforeAgent": RESUME, "BeforeTool": WRITE, "AfterTool": READ}
_LOADING_TOOLS = ("read_file", "write_file", "replace")


def read(values: Values) -> Event | None:
    name, session, cwd = (text(values, key) for key in ("hook_event_name", "session_id", "cwd"))
    if name not in _KINDS or not session or not cwd:
        return None
    kind = RESUME if text(values, "source") == "resume" else _KINDS[name]
    tool, given = text(values, "tool_name"), table(values.get("tool_input"))
    may_be_subagent = tool not in ("", "invoke_agent")
    subagent = context(text(values, "transcript_path"), session, may_be_subagent)
    event = Event(kind, session, cwd, subagent=subagent, loader=session, name=name)
    event.loader_is_new = name == "SessionStart"
    if name == "SessionStart":
        event.limit = 0  # It would take each `@word` there for a file. `BeforeAgent` follows.
    if kind == WRITE:
        event.writes, event.loads = _writes(tool, given), True
        event.limit = 0  # Only a denial reaches the model from here.
    elif tool == "run_shell_command":
        folder = os.path.join(cwd, text(given, "dir_path"))
        event.paths = shell_files(text(given, "command"), folder)
    elif tool in _LOADING_TOOLS and not table(values.get("tool_response")).get("error"):
        event.paths, event.loads = named(given, "file_path"), True
    return event


def answer(event: Event, reply: Reply) -> object:
    if reply.deny:
        return {"decision": "deny", "reason": reply.text}
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": reply.text}}


def _writes(tool: str, given: Values) -> list[Write]:
    path = text(given, "file_path")
    if tool == "write_file":
        return overwrite(path, text(given, "content"))
    change = text(given, "old_string"), text(given, "new_string")
    return edit(path, [change], given.get("allow_multiple")) if tool == "replace" else []
