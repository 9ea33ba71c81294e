"""Answers an agent's hook. It runs before every write, so most must pass with little imported."""

import os
import sys

from syncd.adapters import ADAPTERS
from syncd.agents.inventory import classify
from syncd.agents.output import SHARED
from syncd.agents.skill_places import RECORD
from syncd.errors import InputError, SyncdError, UsageError
from syncd.files import paths


def run(agent: str) -> int:
    """A failure is status 1, since an agent may take 2 for a denial."""
    try:
        print(_answer(agent, sys.stdin.buffer.read()), end="")
    except SyncdError as error:
        from syncd.terminal import show_error

        show_error(error)
        return 1
    return 0


def _answer(agent: str, event: bytes) -> str:
    """What to print. Nothing lets the write happen."""
    adapter = ADAPTERS.get(agent)
    if not adapter or not (hook := adapter.hook()):
        raise UsageError(f"there is no hook for `{agent}`", "Run `syncd hook install` again.")
    try:
        write = hook.read(event)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not an event from {adapter.title}: {error}") from None
    if not write:
        return ""
    real = paths.from_system(write.path)
    if not _can_matter(write.path) and not _can_matter(real):
        return ""
    from syncd.hooks.judging import judge

    message, deny = judge(adapter, write, real)
    return hook.answer(message, deny) if message else ""


def _can_matter(path: str) -> bool:
    """Whether it is an instruction file, an agent's settings, or where a shared file links to."""
    signs = tuple(f"/{sign}" for adapter in ADAPTERS.values() for sign in adapter.signs)
    if classify(path) or path.endswith(signs):
        return True
    above = paths.lineage(path) if "/skills/" in path else ()
    if any(os.path.lexists(paths.join(folder, RECORD)) for folder in above):
        return True
    shared = (paths.join(folder, SHARED) for folder in paths.lineage(paths.parent(path)))
    return any(os.path.islink(each) and os.path.realpath(each) == path for each in shared)
