"""Writes the JSON Schemas beside this file, from the models: python schemas/generate.py"""

import json
from pathlib import Path

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from syncd.adapters import ADAPTERS
from syncd.findings import CODES
from syncd.source.config import VERSION, make_config
from syncd.source.keys import Keys

MODELS: dict[str, tuple[type[BaseModel], str]] = {
    "config.schema.json": (type(make_config()), "syncd settings (.syncd/config.toml)"),
    "rule.schema.json": (Keys, "The front matter of a syncd rule"),
}
# Pydantic cannot see into a validator. By its name, what each one demands or also takes.
DEMANDS: dict[str, JsonSchemaValue] = {
    "known_agent": {"enum": list(ADAPTERS)},
    "_known_code": {"enum": list(CODES)},
    "_some": {"minItems": 1},
    "_not_empty": {"minItems": 1},
}
TAKE_A_STRING = ("_as_list", "_one_or_many")


class Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def function_after_schema(
        self, schema: core_schema.AfterValidatorFunctionSchema
    ) -> JsonSchemaValue:
        name = schema["function"]["function"].__name__
        return super().function_after_schema(schema) | DEMANDS.get(name, {})

    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        inner = self.generate_inner(schema["schema"])
        if schema["function"]["function"].__name__ in TAKE_A_STRING:
            return inner | {"type": ["array", "string"]}
        return inner


def schemas() -> dict[str, str]:
    """The text of each file."""
    texts = {}
    for name, (model, title) in MODELS.items():
        schema = model.model_json_schema(schema_generator=Generator)
        for key, value in schema["properties"].items():
            if key == "version":
                value["const"] = VERSION
            if value.get("minItems") and not value.get("default"):
                value.pop("default", None)  # Leaving the key out is not the same as an empty list.
        head = {"$schema": Generator.schema_dialect}
        texts[name] = json.dumps(head | schema | {"title": title}, indent=2) + "\n"
    return texts


if __name__ == "__main__":
    for name, text in schemas().items():
        Path(__file__).with_name(name).write_bytes(text.encode())
