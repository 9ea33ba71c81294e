"""The team's handwritten instruction files, which stay where they are and are source."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from syncd.files import paths
from syncd.model.findings import Finding
from syncd.model.rule import Rule


class Relation(Enum):
    """What a file is to the text that every agent should get."""

    HOME = auto()  # People edit that text here.
    TWIN = auto()  # A copy of its folder's home, or a link to it.
    SHIM = auto()  # Only an import of the home, which fails from a subfolder. A twin replaces it.
    ORPHAN = auto()  # The twin of a home that is gone.
    IMPORTS = auto()  # One agent's own text, which imports the home.
    DRIFTED = auto()  # One agent's own text, which repeats much of the home.
    APART = auto()  # One agent's own text, and nothing else.

    @property
    def is_own(self) -> bool:
        return self in (Relation.IMPORTS, Relation.DRIFTED, Relation.APART)

    @property
    def gives_home(self) -> bool:
        """Whether an agent that reads such a file gets all of the folder's shared text."""
        return self in (Relation.HOME, Relation.TWIN, Relation.SHIM, Relation.IMPORTS)


@dataclass
class Homes:
    folders: dict[str, Rule] = field(default_factory=dict)  # The text for every agent, by folder.
    rules: list[Rule] = field(default_factory=list)  # The rule files that some agent lacks.
    relations: dict[str, Relation] = field(default_factory=dict)  # By path.
    findings: list[Finding] = field(default_factory=list)

    def in_folder(self, folder: str, names: Iterable[str]) -> dict[str, Relation]:
        """Return, by name, the relation of each of these files that is handwritten or a twin."""
        found = ((name, self.relations.get(paths.join(folder, name))) for name in names)
        return {name: each for name, each in found if each and each is not Relation.ORPHAN}

    def is_home(self, path: str) -> bool:
        return self.relations.get(path) is Relation.HOME

    @property
    def own(self) -> list[str]:
        return [path for path, each in self.relations.items() if each.is_own]
