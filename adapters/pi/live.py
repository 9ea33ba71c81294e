"""The events that `plugin.js` sends. It runs on every tool call: see `syncd.live.events`."""

import os

from syncd.live.events import READ, RESUME, START, WRITE, Event

from ..common.tool_calls import Values, edit, overwrite, shell_paths, table, text
from ..common.tool_calls import plugin_answer as answer

__all__ = ["answer", "read"]


def read(values: Values) -> Event | None:
    kind, session, cwd = (text(values, key) for key in ("kind", "session", "cwd"))
    if kind not in (START, RESUME, READ, WRITE) or not session or not cwd:
        return None
    event = Event(kind, session, cwd)
    tool, given = text(values, "tool"), table(values.get("input"))
    path = os.path.expanduser(text(given, "path").removeprefix("@"))
    if kind == WRITE and tool == "write":
        event.writes = overwrite(path, text(given, "content"))
    elif kind == WRITE and isinstance(edits := given.get("edits"), list):
        event.writes = edit(
            path, [(text(each, "oldText"), text(each, "newText")) for each in edits]
        )
    elif tool == "bash":
        event.paths = shell_paths(text(given, "command"), cwd)
    elif tool in ("read", "grep") and path:
        event.paths = [path]
    return event
