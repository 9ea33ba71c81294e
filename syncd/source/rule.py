"""A rule, as the rest of syncd sees it."""

from dataclasses import dataclass
from functools import cached_property

from syncd.files.project import RULES
from syncd.text import globs


@dataclass(frozen=True)
class Rule:
    path: str  # Of its file in the source.
    body: str  # Without blank lines at either end.
    base: str  # The folder that links and imports in the body start from.
    line: int = 1  # Where the body starts in `text_path`.
    folder: str = ""
    paths: tuple[str, ...] = ()  # As written: from `folder`, with braces.
    when: str = ""
    agents: tuple[str, ...] = ()  # Empty for every agent.
    include: str = ""
    description: str = ""
    priority: int = 0
    pin: bool = False

    @cached_property
    def name(self) -> str:
        return self.path[len(RULES) + 1 : -len(".md")]

    @property
    def file_name(self) -> str:
        """For an output of its own. Some agents skip a name that starts with a dot."""
        return f"/{self.name}".replace("/.", "/_")[1:]

    @property
    def text_path(self) -> str:
        """The file that holds the body."""
        return self.include or self.path

    @cached_property
    def globs(self) -> list[str]:
        """`paths` from the project's root, with braces expanded."""
        expanded = (each for glob in self.paths for each in globs.expand(glob, self.folder))
        return list(dict.fromkeys(expanded))

    @property
    def scope(self) -> list[str]:
        """The globs of the files that it comes with; none if that is all, or left to the task."""
        whole_folder = self.always and self.folder
        return [f"{globs.escape(self.folder)}/**"] if whole_folder else self.globs

    @property
    def always(self) -> bool:
        """Whether it applies to all work in its folder."""
        return not self.paths and not self.when

    def is_for(self, agent: str) -> bool:
        return not self.agents or agent in self.agents
