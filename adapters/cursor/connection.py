"""Cursor's hooks, in the user's folder, as its documentation describes them."""

from syncd.files import paths
from syncd.files.tree import Tree
from syncd.model.loading import Session

from ..common.connections import TIMEOUT, Entry, JsonHooks, shell_line


class Hooks(JsonHooks):
    programs = ("cursor", "cursor-agent")
    file = "hooks.json"
    blank = '{\n  "version": 1\n}\n'

    def folder(self, tree: Tree, session: Session) -> str:
        return paths.join(session.home, ".cursor")

    def entries(self) -> dict[str, list[Entry]]:
        handler = {"command": shell_line("cursor"), "timeout": TIMEOUT}
        return {
            "sessionStart": [handler],
            "preCompact": [handler],
            "preToolUse": [{**handler, "matcher": "Write"}],
            "postToolUse": [handler],
        }
