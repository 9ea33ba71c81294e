"""The text that syncd itself adds to outputs, from `templates/parts/`.

Outputs are committed, so a change to those words is a change of format.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

from syncd.model.output import Block

if TYPE_CHECKING:
    from jinja2 import Environment


def code(text: str) -> str:
    """Return a code span that holds `text`, whatever backticks it has."""
    if "`" not in text:
        return f"`{text}`"
    ticks = "`" * (max(map(len, re.findall("`+", text))) + 1)
    return f"{ticks} {text} {ticks}"


def prose(text: str) -> str:
    """Return a person's words as one line that cannot open a comment or import a file."""
    line = " ".join(text.split())
    if "<" not in line and "`" not in line and "@" not in line:
        return line
    spans = re.split(r"(`[^`]+`)", line)
    spans[::2] = [re.sub(r"<|`|(?<![\w.])@", r"\\\g<0>", span) for span in spans[::2]]
    return "".join(spans)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("syncd.templates", "parts")
    environment = Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, auto_reload=False
    )
    environment.filters.update(code=code, prose=prose)
    return environment


def preload() -> None:
    for name in _templates().list_templates():
        _templates().get_template(name)


def text(template: str, /, **values: object) -> str:
    return _templates().get_template(f"{template}.md.j2").render(values).strip()


def part(name: str, template: str = "", /, **values: object) -> Block:
    return Block("part", name, text(template or name, **values))
