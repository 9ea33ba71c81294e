"""The events that `plugin.js` sends. It runs on every tool call: see `syncd.live.events`."""

import os

from syncd.live.events import WRITE, Event, Write

from ..common.tool_calls import (
    Values,
    edit,
    named,
    overwrite,
    plugin_event,
    shell_files,
    table,
    text,
)
from ..common.tool_calls import plugin_answer as answer

__all__ = ["answer", "read"]


def read(values: Values) -> Event | None:
    if not (event := plugin_event(values)):
        return None
    kind, cwd = event.kind, event.cwd
    tool, given = text(values, "tool"), table(values.get("input"))
    if kind == WRITE:
        event.writes = _writes(tool, given, cwd)
    elif tool == "bash":
        folder = os.path.join(cwd, text(given, "workdir"))
        event.paths = shell_files(text(given, "command"), folder)
    elif tool == "read":
        files = (os.path.join(cwd, path) for path in named(given, "filePath"))
        event.paths, event.loads = [file for file in files if os.path.isfile(file)], True
    return event


def _writes(tool: str, given: Values, cwd: str) -> list[Write]:
    path = text(given, "filePath")
    if tool == "write":
        return overwrite(path, text(given, "content"))
    if tool == "edit":
        change = text(given, "oldString"), text(given, "newString")
        return edit(path, [change], given.get("replaceAll"))
    from ..common.patches import writes

    return writes(text(given, "patchText"), cwd)
