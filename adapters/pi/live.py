"""The events that `plugin.js` sends. It runs on every tool call: see `syncd.live.events`."""

import os

from syncd.live.events import WRITE, Event

from ..common.tool_calls import Values, edit, overwrite, plugin_event, shell_paths, table, text
from ..common.tool_calls import plugin_answer as answer

__all__ = ["answer", "read"]


def read(values: Values) -> Event | None:
    if not (event := plugin_event(values)):
        return None
    kind, cwd = event.kind, event.cwd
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
