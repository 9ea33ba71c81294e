"""Puts the guard into an agent's settings, and takes it out again."""

import re
from pathlib import Path

from syncd.errors import InputError, Refusal
from syncd.files import disk, paths
from syncd.files.git import Git
from syncd.files.project import find_repository
from syncd.files.tree import Disk
from syncd.model.hook import Hook
from syncd.writing import settings_files

_NOTE = "# syncd hook: these settings name a program on this machine\n"


class AgentSettings:
    def __init__(self, agent: str, hook: Hook, root: str) -> None:
        self._agent, self._hook = agent, hook
        path = hook.settings_file(Disk(), root)
        self.file, self.private = Path(path), False
        self._top = find_repository(path)
        self._path = paths.relative(path, self._top or root)
        self._exclusion = f"{_NOTE}/{self._path}\n"

    @property
    def files(self) -> list[Path]:
        """List all that `install` and `uninstall` may change."""
        return [self.file, self._exclude_file(self._top)] if self._top else [self.file]

    def install(self) -> bool:
        """Add the hook, and return whether anything changed."""
        if self._is_linked():
            message = "a symlink leads to these settings, and syncd never writes through a link"
            raise Refusal(message, "Make them a real file in a real folder.", str(self.file))
        self._configured(None)  # Settings that cannot be read stop us before any change.
        self.private = self._keep_from_git()
        words = [*settings_files.program(self.private), "hook", "run", self._agent]
        # Python itself may fail to start, and an agent may take any failure for a denial.
        return self._save(self._configured(settings_files.if_installed(words, " || true")))

    def uninstall(self) -> bool:
        if self._is_linked() or not self._save(self._configured(None)):
            return False
        if self._top and not self.file.exists():  # What stays in it is still one person's.
            exclude = self._exclude_file(self._top)
            if self._exclusion in (text := disk.read_text(exclude)):
                settings_files.write(exclude, text.replace(self._exclusion, ""))
        return True

    def _is_linked(self) -> bool:
        return self.file.is_symlink() or Path(paths.from_system(self.file)) != self.file

    def _configured(self, command: str | None) -> str:
        is_ours = re.compile(rf"\bsyncd hook run {self._agent}\b").search
        try:
            text = disk.read_text(self.file)
            return self._hook.configure(text, command, lambda each: bool(is_ours(each)))
        except (ValueError, RecursionError) as error:
            message = f"these settings cannot be read: {error}"
            raise InputError(message, "Mend them, then try again.", str(self.file)) from None

    def _save(self, text: str) -> bool:
        if text == disk.read_text(self.file):
            return False
        if text:
            settings_files.write(self.file, text)
        else:
            settings_files.remove(self.file, empty_folder_too=True)
        return True

    def _keep_from_git(self) -> bool:
        """Have git ignore the settings in this clone. Return False if it would still add them."""
        if not self._top:
            return False
        git = Git(self._top, True)
        if git.run("--literal-pathspecs", "ls-files", "--", self._path):
            return False
        exclude = self._exclude_file(self._top)
        if git.ignored([self._path]):
            return True
        if self._exclusion not in (text := disk.read_text(exclude)):
            gap = "" if text[-1:] in "\n" else "\n"
            settings_files.write(exclude, text + gap + self._exclusion)
        return bool(git.ignored([self._path]))

    @staticmethod
    def _exclude_file(top: str) -> Path:
        return Path(Git(top, True).place("--git-path", "info/exclude"))
