"""Gemini CLI's hooks, in the user's settings."""

from syncd.files import paths
from syncd.files.tree import Tree
from syncd.model.loading import Session

from ..common.connections import TIMEOUT, Entry, JsonHooks, group, shell_line
from ..common.settings import lookup, read_json, strings
from .settings import home_folder

NAME = "syncd"


class Hooks(JsonHooks):
    programs = ("gemini",)
    file = "settings.json"

    def folder(self, tree: Tree, session: Session) -> str:
        return paths.join(home_folder(session), ".gemini")

    def entries(self) -> dict[str, list[Entry]]:
        line, milliseconds = shell_line("gemini"), TIMEOUT * 1000
        handlers = [{"type": "command", "name": NAME, "command": line, "timeout": milliseconds}]
        return {
            "SessionStart": [group(handlers)],
            "BeforeAgent": [group(handlers)],
            "BeforeTool": [group(handlers, "^(write_file|replace)$")],
            "AfterTool": [group(handlers)],
        }

    def switched_off(self, tree: Tree, session: Session) -> str:
        settings = read_json(tree, paths.join(self.folder(tree, session), self.file))
        if lookup(settings, "hooksConfig", "enabled") is False:
            return "hooksConfig.enabled"
        is_listed = NAME in strings(lookup(settings, "hooksConfig", "disabled"))
        return "hooksConfig.disabled" if is_listed else ""
