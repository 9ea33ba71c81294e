"""A file's text as agents decode it, and the piece for a file that the agent reads itself."""

from syncd.files.tree import Tree, per_tree
from syncd.model.loading import Piece, Role


def read_text(tree: Tree, path: str) -> str | None:
    """UTF-8, with bad bytes replaced. A BOM and CRLF stay. None if `path` is no readable file."""
    data = tree.read(path)
    return None if data is None else data.decode(errors="replace")


@per_tree
def read_pieces(tree: Tree, path: str) -> tuple[Piece, ...]:
    """What the agent's read tool returns for `path`: one piece, or none if there is no file."""
    text = read_text(tree, path)
    return () if text is None else (Piece(path, text, role=Role.READ, trigger=path),)
