"""The installed program as a whole process, and the shape of its code."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from syncd.adapters import ADAPTERS

PACKAGE = Path(__file__).parents[2] / "syncd"


def syncd(project, *arguments, python=()):
    command = [sys.executable, *python, "-m", "syncd", *arguments]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [["check"], ["check", "--staged"], ["render"]])
@pytest.mark.parametrize("body", ["Use tabs.", "---\npath: x\n---\nUse tabs."])
def test_the_short_ways_in_do_what_the_parser_does(project, arguments, body):
    project.rule("style", body)
    project.commit()
    other = project.clone()

    direct, parsed = syncd(project, *arguments), syncd(other, "-C", ".", *arguments)

    assert direct.stdout + direct.stderr
    assert (direct.returncode, direct.stdout, direct.stderr) == (
        parsed.returncode,
        parsed.stdout,
        parsed.stderr,
    )


@pytest.mark.parametrize("command", ["render", "check"])
def test_a_closed_error_stream_is_no_failure(project, command):
    project.rule("style", "Use tabs.")
    project.ok("render")

    line = ["sh", "-c", f'"$0" -m syncd {command} 2>&-', sys.executable]

    assert subprocess.run(line, cwd=project.root, stdout=subprocess.DEVNULL).returncode == 0


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_nothing_heavy(project, option):
    result = syncd(project, option, python=["-X", "importtime"])

    assert "syncd" in result.stdout
    assert "typer" in result.stderr
    assert not re.search("pydantic|jinja2|watchdog", result.stderr)


def modules():
    for file in PACKAGE.rglob("*.py"):
        if file.parent != PACKAGE or file.stem != "__init__":
            yield (
                file.relative_to(PACKAGE).parts[0].removesuffix(".py"),
                ast.parse(file.read_text()),
            )


def test_the_core_names_no_agent():
    named = {
        (layer, node.value)
        for layer, tree in modules()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and node.value in list(ADAPTERS)
    }

    assert named == set()
