"""Answers an agent's hook. It runs before every write, so most must pass with little imported."""

import os

from syncd.adapters import ADAPTERS
from syncd.files import paths
from syncd.layers.inventory import classify
from syncd.layers.skill_places import RECORD
from syncd.model.output import SHARED


def answer(agent: str, event: bytes) -> str:
    """Return what to print. Nothing lets the write happen."""
    adapter = ADAPTERS.get(agent)
    if not adapter or not (hook := adapter.hook()):
        raise ValueError(f"there is no hook for `{agent}`")
    if not (write := hook.read(event)):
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
    return any(os.path.islink(each) and paths.from_system(each) == path for each in shared)
