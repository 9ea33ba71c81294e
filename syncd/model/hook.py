"""How an agent lets a program look at its writes before it makes them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from syncd.files.tree import Tree


class Write(NamedTuple):
    """One that the agent is about to make. Paths are absolute."""

    cwd: str
    path: str
    result: Callable[[str], str | None]  # From the file's text now; None if the write would fail.


class Hook(ABC):
    @abstractmethod
    def settings_file(self, tree: Tree, root: str) -> str:
        """One person's file, which applies in every start folder of the project at `root`."""

    @abstractmethod
    def configure(self, settings: str, command: str | None, is_ours: Callable[[str], bool]) -> str:
        """`settings` with `command` in place of our earlier ones. Empty if nothing is left in it.

        Raises ValueError for settings that the agent could not read either.
        """

    @abstractmethod
    def read(self, event: bytes) -> Write | None:
        """None for any other event, such as that of another agent which runs these hooks too.

        Raises ValueError for what is no event at all.
        """

    @abstractmethod
    def answer(self, message: str, deny: bool) -> str:
        """What to print so that the model gets `message`."""
