"""Changes a rule's file, and leaves the rest of it as its author wrote it."""

import re
from collections.abc import Mapping, Sequence

from syncd.files.change import Change
from syncd.files.project import Project
from syncd.source.rule import Rule
from syncd.text import front_matter
from syncd.text.decoding import decode

Keys = Mapping[str, str | Sequence[str]]


class RuleFiles:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._texts: dict[str, str | None] = {}

    def set_body(self, rule: Rule, body: str) -> None:
        if not body:
            self._texts[rule.path] = None  # An included page is not the rule's to delete.
            return
        path = self._project.real(rule.text_path)
        head = front_matter.split(self._text(path)).head.rstrip()
        if not head and not rule.include and body.lstrip().startswith("---"):
            head = "---\n---"
        self._texts[path] = "\n\n".join(filter(None, [head, body])) + "\n"

    def set_keys(self, rule: Rule, keys: Keys) -> None:
        path = self._project.real(rule.path)
        parts = front_matter.split(self._text(path))
        names = "|".join(keys)
        kept = re.sub(rf"(?m)^(?:{names})[ \t]*:.*\n(?:[ \t-].*\n)*", "", parts.keys)
        lines = kept + front_matter.split(front_matter.compose(keys)).keys
        self._texts[path] = f"---\n{lines}---\n{parts.body}" if lines else parts.body.lstrip("\n")

    def _text(self, path: str) -> str:
        return self._texts.get(path) or decode(self._project.read(path) or b"", path)

    def changes(self) -> list[Change]:
        changes = []
        for path, text in self._texts.items():
            before = self._project.content(path)
            if text and isinstance(before, bytes) and b"\r\n" in before:
                text = text.replace("\n", "\r\n")
            after = None if text is None else text.encode()
            changes.append(Change(path, before, after, handwritten=True))
        return changes
