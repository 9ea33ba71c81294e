"""A plugin in OpenCode's user folder."""

from syncd.files.tree import Tree
from syncd.model.loading import Session

from ..common.connections import Plugin
from .settings import config_folder


class Hooks(Plugin):
    agent = "opencode"
    programs = ("opencode",)
    file = "plugins/syncd.js"

    def folder(self, tree: Tree, session: Session) -> str:
        return config_folder(session)
