"""What reading another generator's source gives, and how its outputs are told from a person's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from syncd.adapters import ADAPTERS
from syncd.adopting.importing.draft import Draft
from syncd.adopting.importing.known import Known
from syncd.adopting.importing.originals import Original
from syncd.files.project import Project
from syncd.text import front_matter, markdown
from syncd.text.decoding import decode


@dataclass
class Peer:
    name: str
    boilerplate: re.Pattern[str]  # What it adds to its outputs.
    drafts: list[Draft] = field(default_factory=list)
    agents: list[str] = field(default_factory=list)
    no_rules: list[str] = field(default_factory=list)  # Texts that it may have put among them.
    remarks: list[tuple[str, str]] = field(default_factory=list)


def agents_named(names: Iterable[object]) -> list[str]:
    """Return our agents among the names that another tool has for them."""
    wanted = {str(name).lower() for name in names}
    return [name for name, each in ADAPTERS.items() if wanted & {name, *each.aliases}]


def text_of(project: Project, path: str) -> str | None:
    """Return the file's text, or None unless it, and whatever it links to, is the team's."""
    data = project.read(path) if {path, project.real(path)} <= project.files else None
    return None if data is None else decode(data, path)


def beyond_copies(found: Sequence[Original], peers: Sequence[Peer]) -> list[Original]:
    """Return the originals, with each generated file cut down to what someone added to it."""
    known = Known(*(draft.body for peer in peers for draft in peer.drafts))
    for text in (text for peer in peers for text in peer.no_rules):
        known.add(text)
        known.add(front_matter.split(text).body)

    def cut(original: Original) -> Original:
        body = original.text
        if original.file.slot.suffix:
            body = markdown.trim(front_matter.split(body).body)
        head = original.text[: original.text.rfind(body)]
        signed = any(peer.boilerplate.search(body) for peer in peers)
        for peer in peers:
            body = peer.boilerplate.sub("", body)
        if not signed and known.share_of(body) < 0.5:
            return original
        rest = known.rest(body, anywhere=True)
        return original._replace(text=rest and head + rest, obstacle="", is_generated=True)

    return list(map(cut, found)) if peers else list(found)
