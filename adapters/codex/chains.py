"""The sizes of the chains of files from the root down to each folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from syncd.files import paths


@dataclass(eq=False)
class Link:
    """One folder's file, in all the chains that pass through it."""

    folder: str
    parent: "Link | None"
    size: int = 0
    below: int = 0  # The largest sum of sizes under it.
    children: "list[Link]" = field(default_factory=list)

    @property
    def chain(self) -> "list[Link]":
        links = [self]
        while (parent := links[-1].parent) is not None:
            links.append(parent)
        return links[::-1]

    @property
    def longest(self) -> int:
        """The size of the largest chain that passes through it."""
        return sum(link.size for link in self.chain) + self.below

    def resize(self, size: int) -> None:
        old, self.size = self.size + self.below, size
        link = self
        while (parent := link.parent) is not None:
            new, old_below = link.size + link.below, parent.below
            if new >= old_below:
                parent.below = new
            elif old == old_below:
                parent.below = _largest(parent.children, old_below)
            if parent.below == old_below:
                return
            old, link = parent.size + old_below, parent


def _largest(links: list[Link], at_most: int) -> int:
    largest = 0
    for link in links:
        largest = max(largest, link.size + link.below)
        if largest == at_most:
            break
    return largest


def link_folders(sizes: Mapping[str, int]) -> list[Link]:
    links: dict[str, Link] = {}
    for folder in sorted(sizes):
        above = reversed(paths.lineage(folder)[:-1])
        parent = next((links[each] for each in above if each in links), None)
        links[folder] = Link(folder, parent)
        if parent:
            parent.children.append(links[folder])
        links[folder].resize(sizes[folder])
    return list(links.values())
