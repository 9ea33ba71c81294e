"""What `adopt` has decided so far. Each layer and kind adds to it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from syncd import fixes
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import Project
from syncd.fixes import Fix
from syncd.model.findings import Finding


def choose_a_side(*files: str) -> Fix:
    source, output = fixes.adopt(*files, keep="source"), fixes.adopt(*files, keep="output")
    return Fix("Run {} or {}. The other side stays in the history.", source, output)


KEEP = choose_a_side()
KEEP_SOURCE = fixes.adopt(keep="source")


@dataclass
class Adoption:
    only: Collection[str] = ()  # The files that it is limited to, if any.
    keep: str | None = None  # The side that wins a conflict.
    ask: Callable[[str], bool] | None = None  # Puts a question, where someone is there to answer.
    edits: list[Change] = field(default_factory=list)
    settled: set[str] = field(default_factory=set)  # Outputs whose edits are dealt with.
    declined: set[str] = field(default_factory=set)
    conflicts: list[Finding] = field(default_factory=list)
    done: list[str] = field(default_factory=list)  # For people.
    remarks: list[tuple[str, str]] = field(default_factory=list)

    def decline(self, path: str, why: str) -> None:
        self.declined.add(path)
        self.remarks.append((path, why))

    def is_settled(self, project: Project) -> Callable[[str], bool]:
        """Return the test for `settled`, which git may spell in another letter case than we do."""
        spellings = {paths.folded(path): path for path in self.settled}
        return lambda path: (
            path in self.settled or project.is_same(path, spellings.get(paths.folded(path), ""))
        )
