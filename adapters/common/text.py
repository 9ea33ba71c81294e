"""A file's text as agents decode it, and the piece for a file that the agent reads itself."""

from syncd.files.tree import Tree, per_tree
from syncd.model.loading import Piece, Role


def read_text(tree: Tree, path: str) -> str | None:
    """Decode UTF-8, replacing bad bytes. A BOM and CRLF stay. None if the file is unreadable."""
    data = tree.read(path)
    return None if data is None else data.decode(errors="replace")


@per_tree
def read_pieces(tree: Tree, path: str) -> tuple[Piece, ...]:
    """Return what the agent's read tool gives: one piece, or none if there is no file."""
    text = read_text(tree, path)
    return () if text is None else (Piece(path, text, role=Role.READ, trigger=path),)
