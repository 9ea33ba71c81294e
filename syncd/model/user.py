"""Where an agent keeps the instructions that it loads in every project."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from syncd.model.rule import Rule


class RuleFolder(NamedTuple):
    name: str
    suffix: str
    front: Callable[["Rule"], str]  # The front matter that gives a file the rule's scope.


class UserFiles(NamedTuple):
    """Names are from `folder`, which is absolute."""

    folder: str
    main: str  # The file that syncd writes.
    others: tuple[str, ...] = ()  # Files that the agent reads instead of it, or without it.
    rules: RuleFolder | None = None
    reserved: tuple[str, ...] = ()  # Folders of policy and of the agent's own memory.
    memory: str = ""  # The heading of the section in `main` where the agent saves its own notes.
    reads_only_project: bool = (
        False  # It refuses to read outside the project, and so to follow a pointer.
    )
