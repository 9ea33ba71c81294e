"""How syncd's hook gets into one person's own settings for an agent."""

from abc import ABC, abstractmethod
from typing import ClassVar

from syncd.files.tree import Tree
from syncd.model.loading import Session


class Connection(ABC):
    programs: ClassVar[tuple[str, ...]]  # One of these on the PATH shows that the agent is here.
    file: ClassVar[str]  # What holds the hook, from `folder`.
    approval: ClassVar[str] = ""  # What the person must do before the agent runs a new hook.

    @abstractmethod
    def folder(self, tree: Tree, session: Session) -> str:
        """Return the folder of the agent's user-level settings."""

    @abstractmethod
    def connected(self, text: str) -> str:
        """Return the file's text with this installation's hook in place of any earlier one.

        Raise ValueError for a file that cannot take it.
        """

    @abstractmethod
    def disconnected(self, text: str) -> str:
        """Return the file's text without our hook; "" if nothing is left. It may raise likewise."""

    def switched_off(self, tree: Tree, session: Session) -> str:
        """Return the user's own setting that keeps the agent from running the hook, if any."""
        return ""
