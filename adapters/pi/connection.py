"""An extension in Pi's user folder."""

from syncd.files.tree import Tree
from syncd.model.loading import Session

from ..common.connections import Plugin
from .loader import agent_folder


class Hooks(Plugin):
    agent = "pi"
    programs = ("pi",)
    file = "extensions/syncd.js"

    def folder(self, tree: Tree, session: Session) -> str:
        return agent_folder(session)
