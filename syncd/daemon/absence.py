"""Rules that have no source to plan from: for now, or because their folder is gone."""

import os
import shlex
from contextlib import suppress

from syncd.daemon.condition import Condition, Problem, State, broken
from syncd.files import disk, paths
from syncd.files.folders import source_folder, writer_root
from syncd.files.project import CONFIG, RULES, SOURCE
from syncd.writing import history, state
from syncd.writing.record import Unreadable


def of_project(root: str) -> Condition | None:
    """The condition of a project that has nothing to plan from. None if it has."""
    try:
        os.stat(f"{root}/.")
    except (FileNotFoundError, NotADirectoryError):
        remove = shlex.join(["syncd", "remove", root])
        hint = f"Run `{remove}`, and `syncd add` where the project is now."
        return broken(Problem("gone", "the folder was moved or deleted", hint))
    except OSError as error:
        hint = "Check its permissions, and those of the folders above it."
        return broken(Problem("error", f"the folder cannot be read: {error.strerror}", hint))
    return _paused(f"{root}/{SOURCE}", root, "")


def of_user() -> Condition | None:
    return _paused(source_folder(), writer_root(), " --user")


def _paused(source: str, root: str, flag: str) -> Condition | None:
    config, rules = (may_exist(f"{source}/{paths.name(each)}") for each in (CONFIG, RULES))
    if config or (os.path.islink(source) and not os.path.exists(source)):
        return None
    if _is_ejected(root):  # That can leave files among the rules.
        message, way_back = "the source was ejected", f"`syncd undo{flag}` brings it back"
    elif rules:
        return None
    else:
        message, way_back = "there is no source", "Syncing goes on when it is back"
    hint = f"{way_back}. `syncd remove{flag}` takes this off the list."
    return Condition(State.PAUSED, (Problem("no-source", message, hint),))


def may_exist(path: str) -> bool:
    """A source that cannot be looked into is broken, not absent."""
    try:
        return disk.status(path) is not None
    except OSError:
        return True


def _is_ejected(root: str) -> bool:
    """Not if what it removed has come back since, as from git."""
    with suppress(Unreadable):
        run = history.undoable(state.folders(root))
        if run and run.summary.command == "eject" and not run.is_unfinished:
            removed = (each.path for each in run.record.changes if each.after is None)
            return not any(
                may_exist(paths.join(root, path)) for path in removed if "/rules/" in path
            )
    return False
