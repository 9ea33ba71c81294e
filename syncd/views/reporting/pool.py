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
    """Return the text without secrets or control characters, at a length that a page can show."""
    text = inert(redact(text))
    return text if len(text) <= LONGEST_LABEL else text[:LONGEST_LABEL] + "..."


class Pool:
    def __init__(self) -> None:
        self.parts: list[Any] = []
        self.texts: list[str] = []
        self.size = 0  # Of the parts, as JSON.
        self._parts: dict[str, int] = {}
        self._texts: dict[str, int] = {}
        self._room = ALL_TEXTS

    def add(self, **part: Any) -> int:
        """Store a part and return its number. It holds strings, numbers or lists of numbers."""
        key = json.dumps(part)
        if key not in self._parts:
            self._parts[key] = len(self.parts)
            self.parts.append({k: safe(v) if isinstance(v, str) else v for k, v in part.items()})
            self.size += len(key)
        return self._parts[key]

    def add_text(self, text: str) -> int | None:
        """Store a text and return its number, or None once there is no room."""
        if text not in self._texts and self._room > 0:
            shown = inert(redact(text.replace("\r\n", "\n")))  # Whole: no secret is halved.
            if rest := shown[ONE_TEXT:].encode():
                shown = f"{shown[:ONE_TEXT]}\n\n[{size(len(rest))} more are not in this page]"
            self._room -= len(shown)
            self._texts[text] = len(self.texts)
            self.texts.append(shown)
        return self._texts.get(text)
