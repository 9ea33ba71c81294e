"""The names that package managers, make and just can run, read from the files that define them."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

ANYTHING = "*"  # In a name, for what the text does not tell.


class Runner(NamedTuple):
    noun: str
    files: tuple[str, ...]  # Their names.
    parts: tuple[str, ...]  # The endings of files that those may include.
    names: Callable[[str], list[str] | None]  # None for a file that makes no sense.


def _scripts(text: str) -> list[str] | None:
    try:
        return list(json.loads(text).get("scripts", {}).keys())
    except (ValueError, AttributeError, RecursionError):
        return None


def _targets(text: str) -> list[str] | None:
    text = text.replace("\\\n", " ")
    heads = re.findall(r"(?m)^ *+([^\s:=#][^:=#\n]*+):(?!:?=)", text)
    names = [name.replace("%", ANYTHING) for head in heads for name in head.split()]
    included = " ".join(re.findall(r"(?m)^ *+[-s]?include (.*)", text)).split()
    unread = [name for name in included if not re.fullmatch(r"[\w./-]+\.mk|[\w./-]*\.env\S*", name)]
    if unread or ".DEFAULT" in names or "$(eval" in text:
        return [ANYTHING]
    if any("$" in name for name in names):  # The target's name is then in some variable.
        values = " ".join(line.partition("=")[2] for line in text.split("\n") if line[:1] != "\t")
        names += re.findall(r"[\w.-]+", values)
        names += [re.sub(r"\$.*[)}]", ANYTHING, name[:200]) for name in names if name[0] != "$"]
    return names or None


def _recipes(text: str) -> list[str] | None:
    names = re.findall(r"(?m)^(?:alias +|mod\?? +|@)?([\w-]+)", text)
    imports = re.findall(r"(?m)^import\?? +(.*)", text)
    return (names or None) if all(".just" in each for each in imports) else [ANYTHING]


SCRIPTS = Runner("script", ("package.json",), (), _scripts)
MAKE = Runner("target", ("Makefile", "makefile", "GNUmakefile"), (".mk",), _targets)
JUST = Runner("recipe", ("justfile", "Justfile", ".justfile"), (".just",), _recipes)
