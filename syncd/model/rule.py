"""A rule, as the rest of syncd sees it."""

from dataclasses import dataclass
from functools import cached_property

from syncd.files.project import LOCAL, PACKS, PERSONAL_NAME, RULES, SOURCE
from syncd.text import globs, references


def replacement(path: str) -> str:
    """Return the project's file that takes the place of a pack's. The two rules have one name."""
    return RULES + path[len(SOURCE) :]


@dataclass(frozen=True)
class Rule:
    path: str  # Of its file: in the source folder, or a home.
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
    not_for: tuple[str, ...] = ()  # Agents that have a home's text already, or must not get it.
    stem: str = ""  # For a home, what outputs of its own are called.

    @property
    def is_home(self) -> bool:
        """Whether its file is a handwritten one, outside the source folder."""
        return bool(self.stem)

    @property
    def personal(self) -> bool:
        return self.path.startswith(f"{LOCAL}/")

    @cached_property
    def name(self) -> str:
        if self.is_home:
            return self.path
        if self.personal:
            return PERSONAL_NAME + self.path[len(LOCAL) : -len(".md")]
        return self.own_path[len(RULES) + 1 : -len(".md")]

    @property
    def in_pack(self) -> bool:
        return self.path.startswith(f"{PACKS}/")

    @property
    def own_path(self) -> str:
        """The file that takes a change to the keys. A pack's is never changed."""
        return replacement(self.path) if self.in_pack else self.path

    @property
    def own_text_path(self) -> str:
        """The file that takes a change to the body."""
        return self.own_path if self.in_pack else self.text_path

    @cached_property
    def file_name(self) -> str:
        """The name for an output of its own. Some agents skip one that starts with a dot."""
        return f"/{self.stem or self.name}".replace("/.", "/_")[1:]

    @property
    def text_path(self) -> str:
        """The file that holds the body."""
        return self.include or self.path

    @cached_property
    def globs(self) -> list[str]:
        """`paths` from the project's root, with braces expanded."""
        expanded = (each for glob in self.paths for each in globs.expand(glob, self.folder))
        return list(dict.fromkeys(expanded))

    @cached_property
    def refers(self) -> bool:
        """Whether the body may have a link or import, and so read differently in each folder."""
        return references.may_refer(self.body)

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
        return agent in self.agents if self.agents else agent not in self.not_for
