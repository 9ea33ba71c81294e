"""`syncd hook install` and `uninstall`."""

import shutil
from collections.abc import Iterator, Sequence

from syncd import terminal, wording
from syncd.adapters import ADAPTERS
from syncd.errors import Refusal, SyncdError, UsageError
from syncd.files import paths
from syncd.files.project import find_repository, find_root
from syncd.hooks.agent_settings import AgentSettings
from syncd.hooks.pre_commit import PreCommit

GIT = "git"


def run(start: str, install: bool, names: Sequence[str]) -> int:
    """One hook that cannot be changed does not hold up the others."""
    root, status = find_root(start), 0
    for title, hook in _hooks(root, names):
        place = paths.relative(hook.file.as_posix(), root)
        try:
            changed = _change(hook, install)
        except SyncdError as error:
            terminal.show_error(error)
            status = max(status, error.status)
            continue
        if not install:
            terminal.say(f"{title}: {f'removed from {place}' if changed else 'not installed'}")
            continue
        terminal.say(f"{title}: {'' if changed else 'already '}installed in {place}", "good")
        if not hook.private:
            missing = "" if shutil.which("syncd") else " It is not on yours."
            terminal.say(f"  Others may get this file, so it runs syncd from the PATH.{missing}")
    return status


def _change(hook: PreCommit | AgentSettings, install: bool) -> bool:
    try:
        return hook.install() if install else hook.uninstall()
    except OSError as error:
        message = f"this file cannot be changed: {error.strerror}"
        raise Refusal(message, "Check its folder and permissions.", str(hook.file)) from None


def _hooks(root: str, names: Sequence[str]) -> Iterator[tuple[str, PreCommit | AgentSettings]]:
    hooks = {name: hook for name, adapter in ADAPTERS.items() if (hook := adapter.hook())}
    if unknown := [name for name in names if name not in (GIT, *hooks)]:
        hint = f"The hooks are {wording.listing([GIT, *hooks])}."
        raise UsageError(f"unknown hook `{unknown[0]}`", hint)
    top = find_repository(root)
    if top and (not names or GIT in names):
        yield "git pre-commit", PreCommit(top, root)
    elif GIT in names:
        raise UsageError(f"{root} is not in a git repository", "Run `git init`.")
    for name, hook in hooks.items():
        if not names or name in names:
            yield ADAPTERS[name].title, AgentSettings(name, hook, root)
