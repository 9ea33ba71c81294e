"""The text that syncd itself adds to outputs, from `templates/parts.md.j2`."""

import re
from functools import cache
from typing import Any

from syncd.agents.output import Block


def code(text: str) -> str:
    """A code span that holds `text`, whatever backticks it has."""
    if "`" not in text:
        return f"`{text}`"
    ticks = "`" * (max(map(len, re.findall("`+", text))) + 1)
    return f"{ticks} {text} {ticks}"


def prose(text: str) -> str:
    """One line of a person's words that cannot open a comment or import a file."""
    spans = re.split(r"(`[^`]+`)", " ".join(text.split()))
    spans[::2] = [re.sub(r"<|`|(?<![\w.])@", r"\\\g<0>", span) for span in spans[::2]]
    return "".join(spans)


@cache
def _macros() -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("syncd.templates", "."), undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters.update(code=code, prose=prose)
    return environment.get_template("parts.md.j2").module


def text(macro: str, /, **values: object) -> str:
    return str(getattr(_macros(), macro)(**values)).strip()


def part(name: str, macro: str = "", /, **values: object) -> Block:
    return Block("part", name, text(macro or name, **values))
