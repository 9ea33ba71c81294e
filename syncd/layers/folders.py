"""Where the user's source is, and what syncd keeps for the user."""

import os
from pathlib import Path

from platformdirs import user_state_path

from syncd.files import paths
from syncd.writing.state import WholeDisk


def home_folder() -> str:
    return os.path.abspath(os.path.expanduser("~"))


def source_folder() -> str:
    """The same on macOS, since that is where dotfiles repositories put it."""
    moved = os.environ.get("XDG_CONFIG_HOME", "")
    return paths.resolve(moved if os.path.isabs(moved) else f"{home_folder()}/.config", "syncd")


def state_folder() -> Path:
    return user_state_path("syncd")


def writer_root() -> WholeDisk:
    """The history stays out of the source, which a dotfiles repository may hold."""
    return WholeDisk(os.path.realpath(state_folder() / "user")[1:])


def from_home(path: str) -> str:
    """An absolute path as it is spelled on every machine that shares the home's layout."""
    for home in (home_folder(), os.path.realpath(home_folder())):
        if paths.is_within(path, home):
            return paths.join("~", paths.relative(path, home))
    return path
