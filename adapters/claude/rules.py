"""A folder of rules, sorted once so that no session has to look at each path rule."""

from dataclasses import dataclass, field

from syncd.agents.loading import Reason, Scope, Skip
from syncd.files.tree import Tree, per_tree

from . import patterns
from .documents import document, import_targets
from .settings import Excludes, excluder

_NEAR_SUFFIXES = (".md", ".mdc", ".markdown")


@dataclass
class Rules:
    """A rule is dormant if it has `paths` and can bring in nothing until they match."""

    active: list[str] = field(default_factory=list)
    dormant: dict[str, Skip] = field(default_factory=dict)  # By real path.
    misnamed: list[Skip] = field(default_factory=list)
    by_start: dict[str, list[str]] = field(default_factory=dict)

    def candidates(self, relative: str) -> list[str]:
        """The rules that a read of this file may bring in."""
        near = (
            path for start in patterns.starts(relative) for path in self.by_start.get(start, ())
        )
        return sorted({*self.active, *near}, key=lambda path: path.split("/"))


def unmatched(path: str, scope: Scope) -> Skip:
    return Skip(path, Reason.UNMATCHED, "no file read so far matches its paths", scope=scope)


@per_tree
def rules_in(tree: Tree, folder: str, scope: Scope, home: str, excludes: Excludes) -> Rules:
    rules = Rules()
    for path in tree.walk(folder):
        if not path.endswith(".md"):
            if path.lower().endswith(_NEAR_SUFFIXES):
                cause = "a rule's name must end in .md"
                rules.misnamed.append(Skip(path, Reason.NAME, cause, scope=scope))
            continue
        found = document(tree, path) if tree.real(path) == path else None
        if (
            not (found and found.patterns and found.text.strip())
            or import_targets(tree, path, home)
            or excluder(tree, excludes, path)
        ):
            rules.active.append(path)
            continue
        rules.dormant[path] = unmatched(path, scope)
        for start in {patterns.fixed_start(pattern) for pattern in found.patterns}:
            rules.by_start.setdefault(start, []).append(path)
    return rules
