"""Tells whether this user has connected an agent. Nothing of the team's may depend on that."""

from syncd.files import paths
from syncd.files.tree import Tree
from syncd.model.adapter import Adapter
from syncd.model.loading import Session


def is_connected(adapter: Adapter, tree: Tree, session: Session) -> bool:
    """Whether the user's settings hold our hook, and do not switch it off."""
    if not (connection := adapter.connection()):
        return False
    at_home = session._replace(cwd=session.home)
    data = tree.read(paths.join(connection.folder(tree, at_home), connection.file))
    try:
        text = (data or b"").decode()
        has_hook = bool(text) and connection.disconnected(text) != text
    except (ValueError, RecursionError):
        return False
    return has_hook and not connection.switched_off(tree, at_home)
