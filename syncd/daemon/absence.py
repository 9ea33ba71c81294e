"""Rules that have no source to plan from: for now, or because their folder is gone."""

import os
from contextlib import suppress

from syncd.daemon.condition import Condition, Problem, State, broken
from syncd.files import paths
from syncd.files.project import CONFIG, RULES, SOURCE
from syncd.user.folders import source_folder, writer_root
from syncd.writing import history, state
from syncd.writing.record import Unreadable


def of_project(root: str) -> Condition | None:
    if not os.path.isdir(root):
        hint = "Run `syncd remove` with this path, and `syncd add` where the project is now."
        return broken(Problem("gone", "the folder was moved or deleted", hint))
    return _paused(f"{root}/{SOURCE}", root, "")


def of_user() -> Condition | None:
    return _paused(source_folder(), writer_root(), " --user")


def _paused(source: str, root: str, flag: str) -> Condition | None:
    config, rules = (os.path.lexists(f"{source}/{paths.name(each)}") for each in (CONFIG, RULES))
    if config:
        return None
    if _is_ejected(root):  # That can leave files among the rules.
        message, way_back = "the source was ejected", f"`syncd undo{flag}` brings it back"
    elif rules:
        return None
    else:
        message, way_back = "there is no source", "Syncing goes on when it is back"
    hint = f"{way_back}. `syncd remove{flag}` takes this off the list."
    return Condition(State.PAUSED, (Problem("no-source", message, hint),))


def _is_ejected(root: str) -> bool:
    with suppress(Unreadable):
        if run := history.undoable(state.folders(root)):
            return run.summary.command == "eject" and not run.is_unfinished
    return False
