"""A rule that is about to get a file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from syncd.adapters import ADAPTERS
from syncd.files import paths
from syncd.files.project import RULES
from syncd.layers.inventory import slots
from syncd.text import front_matter


@dataclass
class Draft:
    origin: str  # The file that its text comes from.
    name: str  # Without folder, number or suffix.
    body: str = ""
    folder: str = ""
    paths: tuple[str, ...] = ()
    when: str = ""
    agents: tuple[str, ...] = ()
    include: str = ""
    description: str = ""
    numbered: bool = False  # Its place among its neighbours matters.
    path: str = ""  # Given by `name_all`, unless it has one that is free.

    @property
    def text(self) -> str:
        names = ("description", "folder", "paths", "when", "agents", "include")
        keys = {name: getattr(self, name) for name in names}
        keys["agents"] = [name for name in ADAPTERS if name in self.agents]
        head = front_matter.compose(keys)
        if not head and self.body.lstrip().startswith("---"):
            head = "---\n---"
        return "\n\n".join(filter(None, [head, self.body])) + "\n"


def slug(title: str, most: int = 40) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"^[\W\d]*\d[.):]\s|['\u2019]", "", title.lower()))
    while len(words) > 1 and len("-".join(words)) > most:
        words.pop()
    return "-".join(words)[:most]


def name_all(drafts: Sequence[Draft], taken: Iterable[str] = (), top: str = RULES) -> None:
    """Give each draft a path that mirrors its folder, after the rules that are there."""
    used = {path.lower() for path in taken}
    # An agent would take a rule of such a name for an instruction file.
    reserved = {paths.name(path).lower().removesuffix(".md") for path in slots()}
    groups: dict[str, list[Draft]] = {}
    for draft in drafts:
        if draft.path and draft.path.lower() not in used:
            used.add(draft.path.lower())
        else:
            groups.setdefault(paths.join(top, draft.folder), []).append(draft)
    for home, group in groups.items():
        numbering = re.compile(re.escape(home.lower()) + r"/(\d+)-[^/]*")
        earlier = [found[1] for path in used if (found := numbering.fullmatch(path))]
        number = max(map(int, earlier), default=0)
        last = number + 10 * sum(draft.numbered for draft in group)
        width = max(map(len, earlier), default=len(str(last)))
        for draft in group:
            name = draft.name or "rules"
            if name.lower() in reserved and name != "rules" and not draft.numbered:
                name += "-rules"
            if draft.numbered:
                number += 10 if len(str(last)) <= width else 1
                name = f"{min(number, 10**width - 1):0{width}}-{name}"
            draft.path, copies = f"{home}/{name}.md", 1
            while draft.path.lower() in used:
                copies += 1
                draft.path = f"{home}/{name}-{copies}.md"
            used.add(draft.path.lower())
