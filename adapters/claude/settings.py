"""The settings and variables that change what Claude Code loads."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from syncd.agents.loading import Session
from syncd.files import paths
from syncd.files.tree import Tree
from syncd.text.globs import expand_braces

from ..common.git import git_root, main_checkout
from ..common.settings import lookup, read_json, strings

# On Linux, then on macOS.
MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")

_PLUGINS = ("cc-plugin-agents-md@builtin", "agents-md@builtin")

Excludes = tuple[tuple[str, tuple[str, ...]], ...]  # Each settings file, with its globs.


class Mode(StrEnum):
    EITHER = "claude-md-or-agents-md"
    CLAUDE_ONLY = "claude-md"
    BOTH = "claude-md-and-agents-md"
    MANAGED_ONLY = "managed-only"


@dataclass(frozen=True)
class Settings:
    tree: Tree
    env: Mapping[str, str]
    config: str  # The user's folder.
    managed: str  # The organisation's folder.
    project: str  # The main checkout, under which Claude Code files what it knows of a project.
    user_files: tuple[str, ...]
    project_files: tuple[str, ...]
    managed_files: tuple[str, ...]
    follows_outside: bool  # The user has approved imports from outside the start folder.

    @property
    def files(self) -> tuple[str, ...]:
        """The last one wins."""
        return self.user_files + self.project_files + self.managed_files

    def get(self, *keys: str, files: tuple[str, ...] | None = None) -> tuple[object, str | None]:
        """A setting, and the file that gives it."""
        for path in reversed(self.files if files is None else files):
            if (value := lookup(_read(self.tree, path), *keys)) is not None:
                return value, path
        return None, None

    def variable(self, name: str) -> str:
        return str(self.get("env", name)[0] or self.env.get(name, "")).strip().lower()

    def is_on(self, name: str) -> bool:
        return self.variable(name) in ("1", "true", "yes", "on")

    def mode(self) -> tuple[Mode, str | None]:
        """Which kinds of file load, and the file that says so."""
        for plugin in _PLUGINS:
            enabled, path = self.get("enabledPlugins", plugin)
            if enabled is False:
                return Mode.CLAUDE_ONLY, path
        files = self.user_files + self.managed_files
        for plugin in _PLUGINS:
            mode, path = self.get(
                "pluginConfigs", plugin, "options", "instructionFiles", files=files
            )
            if mode in list(Mode):
                return Mode(str(mode)), path
        return Mode.EITHER, None

    def excludes(self) -> Excludes:
        lists = ((path, _read(self.tree, path).get("claudeMdExcludes")) for path in self.files)
        return tuple((path, tuple(strings(globs))) for path, globs in lists if globs)


def settings_for(tree: Tree, session: Session) -> Settings:
    moved = session.env.get("CLAUDE_CONFIG_DIR")
    config = paths.resolve(session.cwd, moved) if moved else paths.join(session.home, ".claude")
    managed = next(filter(tree.is_folder, MANAGED_FOLDERS), MANAGED_FOLDERS[0])
    root = git_root(tree, session.cwd)
    project = main_checkout(tree, root) if root else session.cwd
    state = _read(tree, paths.join(config if moved else session.home, ".claude.json"))
    project_files = (
        paths.join(session.cwd, ".claude/settings.json"),
        paths.join(session.cwd, ".claude/settings.local.json"),
        paths.join(project, ".claude/settings.local.json"),
    )
    parts = f"{managed}/managed-settings.d"
    managed_files = (
        f"{managed}/managed-settings.json",
        *(f"{parts}/{name}" for name in tree.children(parts) if name.endswith(".json")),
    )
    return Settings(
        tree,
        session.env,
        config,
        managed,
        project,
        tuple(filter(tree.is_file, [f"{config}/settings.json"])),
        tuple(filter(tree.is_file, dict.fromkeys(project_files))),
        tuple(filter(tree.is_file, managed_files)),
        lookup(state, "projects", project, "hasClaudeMdExternalIncludesApproved") is True,
    )


def excluder(tree: Tree, excludes: Excludes, path: str) -> str | None:
    """The settings file whose `claudeMdExcludes` names `path`."""
    return next((file for file, globs in excludes if _matcher(globs)(path)), None)


def _read(tree: Tree, path: str) -> Mapping[str, object]:
    return read_json(tree, path, comments=False, trailing_commas=False)


@lru_cache(maxsize=256)
def _matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    from wcmatch import glob

    choices = []
    for each in globs:
        with suppress(ValueError):
            choices += expand_braces(each)
    # A leading `**/` must also span the slash at the top of the file system.
    rooted = [f"/{each}" if each.startswith("**") else each for each in choices]
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.EXTGLOB | glob.FORCEUNIX
    return glob.compile(rooted, flags=flags, limit=0).match
