"""Turns pydantic's complaints into errors that name the line, the cause and the fix."""

from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from pydantic_core import SchemaValidator, ValidationError

from syncd.adapters import ADAPTERS
from syncd.errors import InputError, UsageError
from syncd.text import globs


class Unknown(ValueError):
    """A name that is not among the known ones."""

    def __init__(self, what: str, name: str, known: Iterable[str]) -> None:
        super().__init__(f"unknown {what} `{name}`")
        self.key = name if what == "key" else None
        names = list(known)
        nearest = get_close_matches(name.lower(), names, n=1)
        guess = f"Did you mean `{nearest[0]}`? " if nearest else ""
        self.hint = guess + (f"The {what}s are: {', '.join(names)}." if len(names) < 15 else "")


def known_agent(name: str) -> str:
    if name.strip().lower() not in ADAPTERS:
        raise Unknown("agent", name, ADAPTERS)
    return name.strip().lower()


def agent_option(typed: str) -> str:
    """Return the agent that the command line names, or refuse it."""
    try:
        return known_agent(typed)
    except Unknown as error:
        raise UsageError(str(error), error.hint) from None


def readable_glob(glob: str, hint: str) -> str:
    try:
        globs.expand(glob)
    except ValueError as error:
        raise ValueError(f"has `{glob[:60]}`, which {error}", hint) from None
    return glob


def validate(
    validator: SchemaValidator,
    values: Mapping[str, Any],
    path: str,
    line_of: Callable[[str], int | None],
) -> Any:
    try:
        return validator.validate_python(values)
    except ValidationError as invalid:
        error = invalid.errors()[0]
    keys = [part for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, Unknown):
        line = line_of(keys[-1] if cause.key is None else cause.key)
        raise InputError(str(cause), cause.hint, path, line)
    name, line = ".".join(keys), line_of(keys[-1])
    if cause:
        raise InputError(f"`{name}` {cause.args[0]}", "".join(cause.args[1:]), path, line)
    if error["type"] == "missing":
        raise InputError(f"`{name}` is missing", "Add it.", path, line_of(keys[-2]))
    expected = error["msg"].split(", unable")[0].replace("Input should", "It should")
    raise InputError(f"`{name}` cannot be {error['input']!r:.60}", f"{expected}.", path, line)
