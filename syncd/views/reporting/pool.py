"""The data behind the page. Sessions have much in common, so each part is stored once."""

import json
from functools import lru_cache
from typing import Any

from syncd.secrets import redact
from syncd.views.terminal import inert
from syncd.wording import size

ONE_TEXT, ALL_TEXTS = 40_000, 1_000_000  # Characters.
LONGEST_LABEL = 1000


@lru_cache(maxsize=2**14)
def safe(text: str) -> str:
    """Without secrets or control characters, and of a length that a page can show."""
    text = inert(redact(text))
    return text if len(text) <= LONGEST_LABEL else text[:LONGEST_LABEL] + "..."


class Pool:
    def __init__(self) -> None:
        self.parts: list[Any] = []
        self.texts: list[str] = []
        self.size = 0  # Of the parts, as JSON.
        self._parts: dict[str, int] = {}
        self._texts: dict[str, int | None] = {}
        self._room = ALL_TEXTS

    def add(self, **part: Any) -> int:
        """The part's number. Its values are strings, numbers, or lists of the pool's numbers."""
        key = json.dumps(part)
        if key not in self._parts:
            self._parts[key] = len(self.parts)
            self.parts.append({k: safe(v) if isinstance(v, str) else v for k, v in part.items()})
            self.size += len(key)
        return self._parts[key]

    def add_text(self, text: str) -> int | None:
        """The text's number, or None once there is no room."""
        if text not in self._texts:
            self._texts[text] = self._store(text) if self._room > 0 else None
        return self._texts[text]

    def _store(self, text: str) -> int:
        shown = inert(redact(text.replace("\r\n", "\n")))  # Whole, so that no secret is halved.
        if rest := shown[ONE_TEXT:]:
            shown = f"{shown[:ONE_TEXT]}\n\n[{size(len(rest.encode()))} more are not in this page]"
        self._room -= len(shown)
        self.texts.append(shown)
        return len(self.texts) - 1
