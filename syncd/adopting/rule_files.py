"""Changes a rule's file, and leaves the rest of it as its author wrote it."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from syncd.files.change import Change
from syncd.files.project import CONFIG, SOURCE, Project
from syncd.model.rule import Rule
from syncd.storage import splicing
from syncd.text import front_matter
from syncd.text.decoding import decode


def _with_body(home: str, old: str, new: str) -> str:
    """Return a home with another text. Its front matter and its run stay."""
    above, found, below = home.rpartition(old)
    return above + new + below if found else f"{new}\n\n{splicing.split(home)[1]}"


class RuleFiles:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._texts: dict[str, str | None] = {}

    def set_body(self, rule: Rule, body: str) -> None:
        rule = self._own(rule)
        if not body:
            # An included page is not the rule's to delete. An empty rule keeps a pack's away.
            replaces = self._project.kind(f"{SOURCE}/{rule.name}.md") and "/packs/" in rule.path
            self._texts[rule.path] = "" if replaces else None
            return
        path = self._project.real(rule.text_path)
        if rule.is_home:
            self._texts[path] = _with_body(self._text(path), rule.body, body)
            return
        head = front_matter.split(self._text(path)).head.rstrip()
        if not head and not rule.include and body.lstrip().startswith("---"):
            head = "---\n---"
        self._texts[path] = "\n\n".join(filter(None, [head, body])) + "\n"

    def set_keys(self, rule: Rule, keys: Mapping[str, str | Sequence[str]]) -> None:
        path = self._project.real(self._own(rule).path)
        parts = front_matter.split(self._text(path))
        names = "|".join(keys)
        kept = re.sub(rf"(?m)^(?:{names})[ \t]*:.*\n(?:[ \t-].*\n)*", "", parts.keys)
        lines = kept + front_matter.split(front_matter.compose(keys)).keys
        self._texts[path] = f"---\n{lines}---\n{parts.body}" if lines else parts.body.lstrip("\n")

    def _own(self, rule: Rule) -> Rule:
        """Return the rule that takes the change: for a pack's, the project's own copy of it."""
        if not rule.in_pack:
            return rule
        own = replace(rule, path=rule.own_path, include="")
        if own.path not in self._texts:
            head = front_matter.split(self._text(rule.path)).head
            self._texts[own.path] = f"{head}\n{rule.body}\n".lstrip("\n")
            if rule.include:
                self.set_keys(own, {"include": ""})
        return own

    def switch_on(self, table: str, option: str) -> None:
        """Set an option in the config, keeping its comments and order."""
        import tomlkit

        path = self._project.real(CONFIG)
        document: Any = tomlkit.parse(self._text(path))
        document.setdefault(table, {})[option] = True
        self._texts[path] = tomlkit.dumps(document)

    def _text(self, path: str) -> str:
        return self._texts.get(path) or decode(self._project.read(path) or b"", path)

    def changes(self) -> list[Change]:
        changes = []
        for path, text in self._texts.items():
            before = self._project.content(path)
            if text and isinstance(before, bytes) and b"\r\n" in before:
                text = text.replace("\n", "\r\n")
            has_mark = isinstance(before, bytes) and before.startswith(codecs.BOM_UTF8)
            after = None if text is None else text.encode("utf-8-sig" if has_mark else "utf-8")
            changes.append(Change(path, before, after, handwritten=True))
        return changes
