"""Puts the hook into the user's own settings for an agent, and takes it out again."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from syncd.adapters import ADAPTERS
from syncd.errors import InputError, Refusal
from syncd.files import disk, paths
from syncd.files.folders import from_home, home_folder
from syncd.files.tree import Disk
from syncd.model.adapter import Adapter
from syncd.model.connection import Connection
from syncd.model.loading import Session
from syncd.writing import settings_files


class UserSettings:
    def __init__(self, adapter: Adapter, connection: Connection) -> None:
        self.adapter, self.connection = adapter, connection
        self._session = Session(home_folder(), home_folder(), os.environ)
        self._folder = connection.folder(Disk(), self._session)
        path = paths.join(self._folder, connection.file)
        self.shown = from_home(path)
        self.file = Path(paths.from_system(path))  # A link into the user's dotfiles stays a link.
        self._is_link = os.path.islink(path)

    def has_folder(self) -> bool:
        return os.path.isdir(self._folder)

    def is_on_this_machine(self) -> bool:
        return self.has_folder() or any(map(shutil.which, self.connection.programs))

    def is_connected(self) -> bool:
        return self._would_change(self.connection.disconnected)

    def is_outdated(self) -> bool:
        """Whether the hook is another installation's or release's, or was edited."""
        return self._would_change(self.connection.connected)

    def switched_off(self) -> str:
        return self.connection.switched_off(Disk(), self._session)

    def connect(self) -> bool:
        """Add the hook, and return whether anything changed."""
        return self._change(self.connection.connected)

    def disconnect(self) -> bool:
        return self._change(self.connection.disconnected)

    def _would_change(self, edit: Callable[[str], str]) -> bool:
        before, after = self._edited(edit)
        return before != after

    def _edited(self, edit: Callable[[str], str]) -> tuple[str, str]:
        """Return the file's text, and what `edit` makes of it."""
        try:
            text = disk.read_text(self.file)
            return text, edit(text)
        except (OSError, ValueError, RecursionError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            message = f"this file cannot be used: {cause}"
            raise InputError(message, "Mend or move it, then try again.", self.shown) from None

    def _change(self, edit: Callable[[str], str]) -> bool:
        before, after = self._edited(edit)
        if after == before:
            return False
        try:
            if after:
                settings_files.write(self.file, after)
            elif self._is_link:
                settings_files.write(self.file, "{}\n" if self.file.suffix == ".json" else "")
            else:
                settings_files.remove(self.file, empty_folder_too=True)
        except OSError as error:
            message = f"this file cannot be changed: {error.strerror}"
            raise Refusal(message, "Check its folder and permissions.", self.shown) from None
        return True


def user_settings() -> dict[str, UserSettings]:
    """Return the settings of each agent that can be connected, by its name."""
    return {
        name: UserSettings(adapter, connection)
        for name, adapter in ADAPTERS.items()
        if (connection := adapter.connection())
    }
