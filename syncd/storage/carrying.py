"""Keeps other tools' blocks the same in a shared file and its twins.

A tool updates or removes its block in one of them. The checksum that the end marker recorded
tells which copy is the news.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from syncd.storage.foreign import Foreign, Segment
from syncd.storage.marked import Document
from syncd.text import markers


@dataclass
class Carried:
    before: dict[str, Foreign] = field(default_factory=dict)
    after: dict[str, Foreign] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    diverged: dict[str, list[str]] = field(default_factory=dict)  # The paths that hold each.

    def __bool__(self) -> bool:
        return bool(self.before or self.after or self.removed or self.diverged)

    @property
    def blocks(self) -> dict[str, Foreign]:
        return self.before | self.after

    def into(self, document: Document) -> Document:
        """Return `document` with every carried block. Handwritten text keeps its place."""
        if not (self.before or self.after or self.removed or document.records):
            return document
        blocks, present = self.blocks, document.foreign if document.loose else {}

        def side(parts: tuple[Segment, ...], own: dict[str, Foreign]) -> tuple[Segment, ...]:
            kept = [
                part if isinstance(part, str) else blocks.get(part.name, part)
                for part in parts
                if isinstance(part, str) or part.name in self.diverged or part.name in present
            ]
            kept = [p for p in kept if isinstance(p, str) or p.name not in self.removed]
            return (*kept, *(block for name, block in own.items() if name not in present))

        return document._replace(
            before=side(document.before, self.before),
            after=side(document.after, self.after),
            records={name: markers.checksum(block.text) for name, block in blocks.items()},
        )


def carry(documents: Mapping[str, Document]) -> Carried:
    carried = Carried()
    for name in dict.fromkeys(name for each in documents.values() for name in each.foreign):
        holders = {path: each for path, each in documents.items() if name in each.foreign}
        recorded = [each.records[name] for each in documents.values() if name in each.records]
        news = {
            markers.checksum(each.foreign[name].text)[4:]: each
            for each in reversed(holders.values())
            if not any(markers.is_sum_of(record, each.foreign[name].text) for record in recorded)
        }
        dropped = any(name in d.records and name not in d.foreign for d in documents.values())
        if len(news) > 1:
            carried.diverged[name] = list(holders)
        elif dropped and not news:
            carried.removed.add(name)
        else:
            origin = next(iter((news or holders).values()))
            block = origin.foreign[name]
            on_top = origin.marked and block in origin.before
            (carried.before if on_top else carried.after)[name] = block
    return carried
