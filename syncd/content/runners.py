"""The names that package managers, make and just can run, read from the files that define them."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

ANYTHING = "*"


@dataclass(frozen=True)
class Runner:
    noun: str
    files: tuple[str, ...]  # Their names.
    parts: tuple[str, ...]  # The endings of files that those may include.
    names: Callable[[str], Iterable[str]]  # With `*` for what cannot be known from the text.


def _scripts(text: str) -> Iterable[str]:
    try:
        return list(json.loads(text).get("scripts", {}).keys())
    except (ValueError, AttributeError, RecursionError):
        return [ANYTHING]


def _targets(text: str) -> Iterable[str]:
    text = text.replace("\\\n", " ")
    heads = re.findall(r"(?m)^ *+([^\s:=#][^:=#\n]*+):(?!:?=)", text)
    names = [name.replace("%", ANYTHING) for head in heads for name in head.split()]
    included = " ".join(re.findall(r"(?m)^ *+[-s]?include (.*)", text)).split()
    unread = [name for name in included if not re.fullmatch(r"[\w./-]+\.mk|[\w./-]*\.env\S*", name)]
    if not names or unread or ".DEFAULT" in names or "$(eval" in text:
        return [ANYTHING]
    if any("$" in name for name in names):  # The target's name is then in some variable.
        values = " ".join(line.partition("=")[2] for line in text.split("\n") if line[:1] != "\t")
        names += re.findall(r"[\w.-]+", values)
        names += [re.sub(r"\$.*[)}]", ANYTHING, name[:200]) for name in names if name[0] != "$"]
    return names


def _recipes(text: str) -> Iterable[str]:
    names = re.findall(r"(?m)^(?:alias +|mod\?? +|@)?([\w-]+)", text)
    imports = re.findall(r"(?m)^import\?? +(.*)", text)
    return names if names and all(".just" in each for each in imports) else [ANYTHING]


SCRIPTS = Runner("script", ("package.json",), (), _scripts)
MAKE = Runner("target", ("Makefile", "makefile", "GNUmakefile"), (".mk",), _targets)
JUST = Runner("recipe", ("justfile", "Justfile", ".justfile"), (".just",), _recipes)
