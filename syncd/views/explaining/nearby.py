"""The instruction files on the way to a session's folders, whether or not an agent reads them."""

from collections.abc import Iterator

from syncd.files import paths
from syncd.files.tree import Tree, per_tree
from syncd.layers.inventory import slots
from syncd.model.loading import Session
from syncd.model.output import INDEX_FOLDER


def nearby_files(tree: Tree, root: str, session: Session) -> list[str]:
    """Looks by name, so it is quick even in a home folder, where a listing would take minutes."""
    ends = [session.cwd, *map(paths.parent, session.reads)]
    folders = dict.fromkeys(folder for end in ends for folder in paths.lineage(end))
    return [
        path
        for folder in folders
        if paths.is_within(folder, root)
        for path in _files_for(tree, folder)
    ]


@per_tree
def _files_for(tree: Tree, folder: str) -> list[str]:
    return list(_in_slots(tree, folder))


def _in_slots(tree: Tree, folder: str) -> Iterator[str]:
    for slot, _ in slots().values():
        path = paths.join(folder, slot.path)
        if slot.suffix and slot.path != INDEX_FOLDER:
            yield from (each for each in tree.walk(path) if each.endswith(slot.suffix))
        elif tree.is_file(path):
            yield path
