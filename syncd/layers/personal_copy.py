"""Where the copy of the personal rules lies that `git clean` does not reach."""

import os

from syncd.files import paths
from syncd.files.project import LOCAL, find_repository, git_folder
from syncd.files.tree import Disk
from syncd.fixes import Command, Fix
from syncd.model.findings import Finding

_FOLDER = "syncd-local"  # In git's folder. Below it, each project has its path in the repository.
CURRENT = ".current"


def place_of(root: str) -> str | None:
    """Return the folder for the project's copies. None without git, or behind a link."""
    local = paths.join(root, LOCAL)
    top = find_repository(root) if Disk().real(local) == local else None
    return top and paths.join(f"{git_folder(top)}/{_FOLDER}", paths.relative(root, top))


def findings(root: str) -> list[Finding]:
    """Say where the copy is, for as long as the folder is gone."""
    place = None if os.path.lexists(paths.join(root, LOCAL)) else place_of(root)
    copies = [name for name in Disk().children(place) if name[0] == "."] if place else []
    if not copies:
        return []
    copy = f"{place}/{CURRENT if CURRENT in copies else copies[-1]}"
    message = f"your personal rules are gone, as after `git clean`. A copy is kept in {copy}"
    hint = Fix("Run {}, or delete that copy.", Command("mv", (copy, LOCAL)))
    return [Finding("missing", LOCAL, message, hint, ceiling="note")]
