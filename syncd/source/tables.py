"""Declares the keys that a file may give, for pydantic's validator.

The schemas are written for `pydantic_core` directly. `BaseModel` would derive the same ones from
annotations, but importing it takes a quarter of a whole `check`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, field, fields
from typing import Any, NamedTuple

from pydantic_core import CoreSchema, core_schema

from syncd.adapters import ADAPTERS
from syncd.source.validation import Unknown, known_agent


class Key(NamedTuple):
    schema: CoreSchema
    about: str
    default: Any = MISSING


def key(schema: CoreSchema, about: str, default: Any = MISSING) -> Any:
    """Declare a field of a dataclass that is read from a file."""
    metadata = {"key": Key(schema, about, default)}
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


def keys_of(model: Any) -> dict[str, Key]:
    return {each.name: each.metadata["key"] for each in fields(model) if each.metadata}


def table(keys: Mapping[str, Key], make: Callable[..., object] = dict) -> CoreSchema:
    """Return the schema of a table. `make` gets the keys that are given."""

    def known(values: object) -> object:
        if isinstance(values, dict) and (strays := [name for name in values if name not in keys]):
            raise Unknown("key", strays[0], keys)
        return values

    declared = {
        name: core_schema.typed_dict_field(
            each.schema, required=each.default is MISSING, metadata={"key": each}
        )
        for name, each in keys.items()
    }
    whole = core_schema.typed_dict_schema(declared, extra_behavior="forbid")
    checked_first = core_schema.no_info_before_validator_function(known, whole)
    return checked(checked_first, lambda values: make(**values))


def checked(schema: CoreSchema, check: Callable[[Any], object], **json: object) -> CoreSchema:
    """Add a `check`, which gives the value to keep or raises `ValueError(cause, hint)`.

    `json` is the same demand as JSON Schema puts it, for editors.
    """
    return core_schema.no_info_after_validator_function(check, schema, metadata={"json": json})


def one_or_many(item: CoreSchema, split: Callable[[str], Iterable[str]]) -> CoreSchema:
    """Return the schema of a list that may be given as one string."""
    return core_schema.no_info_before_validator_function(
        lambda value: list(split(value)) if isinstance(value, str) else value,
        core_schema.list_schema(item),
        metadata={"json": {"type": ["array", "string"]}},
    )


def not_empty(schema: CoreSchema, hint: str) -> CoreSchema:
    def check(values: list[str]) -> list[str]:
        if not values:
            raise ValueError("is empty", hint)
        return values

    return checked(schema, check, minItems=1)


TEXT = core_schema.str_schema()
AGENTS = one_or_many(checked(TEXT, known_agent, enum=list(ADAPTERS)), lambda text: text.split(","))
