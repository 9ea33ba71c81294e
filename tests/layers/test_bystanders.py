import pytest

from syncd.files.project import Project
from syncd.layers.bystanders import bystanders
from syncd.layers.team import ProjectFiles
from syncd.source.config import Config


def left_out(project, files):
    for path, text in files.items():
        project.write(path, text)
    return list(bystanders(ProjectFiles(Project.open(str(project.root)), Config())))


@pytest.mark.parametrize(
    ("path", "text", "glob"),
    [
        ("src/maker/templates/AGENTS.md", "Run `{{ test_command }}`.\n", None),
        ("assets/CLAUDE.md", "# {{project}}\n\nEdit the templates.\n", None),
        ("tests/data/sample/AGENTS.md", "Input.\n", "tests/data/**"),
        ("src/test/resources/a/AGENTS.md", "Input.\n", "src/test/resources/**"),
        ("examples/chat/AGENTS.md", "Be a pirate.\n", "examples/**"),
        (".claude/commands/AGENTS.md", "On commands.\n", None),
        (".github/agents/team/AGENTS.md", "On subagents.\n", None),
    ],
)
def test_what_is_no_instruction_is_left_out(project, path, text, glob):
    assert left_out(project, {path: text}) == [glob or path]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("AGENTS.md", "# {{ name }}\n"),
        ("app/templates/AGENTS.md", "In a template, escape {{ name }}.\n"),
        ("templates/mail/AGENTS.md", "# Mail templates\n"),
        ("web/AGENTS.md", "Write `{{ name }}` with spaces.\n"),
        (".github/workflows/AGENTS.md", "Never echo ${{ secrets.TOKEN }}.\n"),
        ("src/main/java/com/example/shop/AGENTS.md", "Use records.\n"),
        ("src/commands/AGENTS.md", "One file for each.\n"),
        ("data/AGENTS.md", "Never edit by hand.\n"),
        ("tests/unit/AGENTS.md", "No network.\n"),
    ],
)
def test_real_instructions_are_not(project, path, text):
    assert left_out(project, {path: text}) == []


def test_instructions_about_the_examples_outlast_those_in_them(project):
    files = {"examples/AGENTS.md": "Keep them short.\n", "examples/chat/AGENTS.md": "Arr.\n"}

    assert left_out(project, files) == ["examples/chat/**"]
