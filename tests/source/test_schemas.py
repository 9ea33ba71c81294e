import json
import tomllib
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from schemas.generate import schemas

FOLDER = Path(__file__).parents[2] / "schemas"


def accepts(name, value):
    schema = json.loads(schemas()[name])
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema).is_valid(value)


def test_the_schemas_are_current():
    committed = {file.name: file.read_text() for file in FOLDER.glob("*.json")}

    assert committed == schemas(), "Run: python schemas/generate.py"


def test_every_key_is_described():
    tables = []
    for text in schemas().values():
        json.loads(text, object_hook=lambda value: tables.append(value.get("properties")) or value)

    described = {
        key: bool(it.get("description")) for t in filter(None, tables) for key, it in t.items()
    }
    assert {"budget", "url", "paths"} < described.keys()
    assert all(described.values())


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("", True),
        ('version = 1\nagents = ["pi"]\n[codex]\nbudget = 9000\n[findings]\nmoved = "off"', True),
        ('agents = "claude,codex"', True),
        ("version = 3", False),
        ("agents = []", False),
        ('agents = ["clod"]', False),
        ('twim = "link"', False),
        ("[codex]\nbudget = 0", False),
        ('[findings]\nmooved = "off"', False),
        ('[findings]\nmoved = "loud"', False),
    ],
)
def test_the_config_schema_agrees_with_check(project, text, valid):
    project.write(".syncd/config.toml", text)

    assert accepts("config.schema.json", tomllib.loads(text)) is valid
    assert (project.run("check").code != 2) is valid


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ('paths: ["src/**"]\nagents: [claude]\npriority: 2\npin: true', True),
        ('paths: "src/**"\nagents: claude', True),
        ("paths: []", False),
        ("agents: [clod]", False),
        ("globs: src", False),
        ("priority: high", False),
    ],
)
def test_the_rule_schema_agrees_with_check(project, text, valid):
    project.rule("style", f"---\n{text}\n---\nUse tabs.")

    assert accepts("rule.schema.json", yaml.safe_load(text)) is valid
    assert (project.run("check").code != 2) is valid
