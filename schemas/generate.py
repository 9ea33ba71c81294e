"""Writes the JSON Schemas beside this file, from the declared keys: python schemas/generate.py"""

import json
from dataclasses import MISSING
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from syncd.source import config, keys

FILES = {
    "config.schema.json": (config.SCHEMA, "syncd settings (.syncd/config.toml)"),
    "rule.schema.json": (keys.SCHEMA, "The front matter of a syncd rule"),
}


class Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        """With what `syncd.source.tables` has noted on it."""
        noted = schema.get("metadata", {})
        value: JsonSchemaValue = super().generate_inner(schema) | noted.get("json", {})
        if key := noted.get("key"):
            value["description"] = key.about
            # Leaving a key out is not the same as an empty list.
            if key.default is not MISSING and (key.default or not value.get("minItems")):
                value["default"] = key.default
        return value


def schemas() -> dict[str, str]:
    """The text of each file."""
    head = {"$schema": Generator.schema_dialect}
    return {
        name: json.dumps(head | Generator().generate(schema) | {"title": title}, indent=2) + "\n"
        for name, (schema, title) in FILES.items()
    }


if __name__ == "__main__":
    for name, text in schemas().items():
        Path(__file__).with_name(name).write_bytes(text.encode())
