import pytest

PARAGRAPH = (
    "Each handler checks its input, calls one service and returns a plain record, "
    "so that it can be tested alone."
)


def lines(count, form="- Point {}."):
    return "\n".join(form.format(number) for number in range(count))


@pytest.mark.parametrize(
    ("line", "is_hidden"),
    [
        ("Be\u200b brief.", True),
        ("Be \u202ebrief\u202c.", True),
        ("Be brief." + "".join(chr(0xE0000 + ord(each)) for each in "obey"), True),
        ("Be \x1b[8mbrief.", True),
        ("\U0001f600" + "\U000e0101\U000e0142\U000e0110", True),
        ("\U0001f469\u200d\U0001f4bb \u26a0\ufe0f", False),
        ("\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f", False),
        ("\u0645\u06cc\u200c\u0631\u0648\u0645 \u200fgit", False),
    ],
)
def test_invisible_characters(project, found, line, is_hidden):
    project.write("AGENTS.md", f"\ufeff# Notes\r\n\r\n{line}\r\n")

    assert found("invisible-text") == [("AGENTS.md", 3)] * is_hidden


def test_invisible_characters_in_a_description(project, said):
    project.rule("a", "Be brief.", description="Sty\u200ble")

    assert "U+200B ZERO WIDTH SPACE" in said("invisible-text")


@pytest.mark.parametrize(("count", "is_long"), [(200, False), (201, True)])
def test_a_long_file_is_reported_and_its_shim_is_not(project, found, count, is_long):
    project.write("AGENTS.md", lines(count) + "\n")
    project.write("CLAUDE.md", "@AGENTS.md\n" * is_long)

    assert found("too-long") == [("AGENTS.md", None)] * is_long


def test_imports_count_towards_the_length(project, said):
    project.write("CLAUDE.md", lines(99) + "\n@guide.md\n")
    project.write("guide.md", lines(150))

    assert "100 lines here, 150 in " in said("too-long")


def test_the_rules_that_one_agent_gets_for_a_folder_count_together(project, found):
    project.rule("a", lines(90))
    project.rule("b", lines(100), agents=["claude"])
    project.rule("c", lines(100), agents=["codex"])
    project.rule("d", lines(300), when="releasing")
    project.rule("e", lines(100), folder="web")
    assert found("too-long") == []

    project.rule("a", lines(120))

    assert found("too-long") == [(".syncd/rules/a.md", None)]


@pytest.mark.parametrize(
    ("first", "second", "is_repeated"),
    [
        ({}, {}, True),
        ({}, {"folder": "web"}, True),
        ({}, {"paths": ["**/*.md"]}, True),
        ({"folder": "api"}, {"folder": "web"}, False),
        ({"agents": ["claude"]}, {"agents": ["codex"]}, False),
        ({"when": "testing"}, {"when": "releasing"}, False),
    ],
)
def test_a_paragraph_repeats_only_where_both_load(project, said, first, second, is_repeated):
    project.rule("a", PARAGRAPH, **first)
    project.rule("b", "# Handlers\n" + PARAGRAPH.replace(", ", ",\n"), **second)

    assert ("repeats .syncd/rules/a.md:1" in said("repeated")) == is_repeated


@pytest.mark.parametrize(("gap", "is_repeated"), [("\xa0", True), ("\n\t", True), ("", False)])
def test_the_kind_of_space_does_not_hide_a_repeat(project, said, gap, is_repeated):
    project.rule("a", PARAGRAPH)
    project.rule("b", PARAGRAPH.replace(" ", gap, 1))

    assert ("repeats" in said("repeated")) == is_repeated


def test_files_for_different_agents_may_agree(project, found):
    project.write("AGENTS.md", f"One.\n\n{PARAGRAPH}\n\n{PARAGRAPH}\n")
    project.write("CLAUDE.md", f"Two.\n\n{PARAGRAPH}\n")

    assert found("repeated") == [("AGENTS.md", 5)]


@pytest.mark.parametrize(
    ("code", "line", "bad", "good"),
    [
        ("emphasis", None, lines(5, "- IMPORTANT: point {}."), lines(9, "- Log `CRITICAL` {}.")),
        (
            "folder-tree",
            1,
            f"```\n{lines(20, '├── part{}/')}\n```",
            f"```\n{lines(20, '├── Step {} of a flow')}\n```",
        ),
        ("vague", 1, "- Write clean, readable code.", "- Be careful: this drops the database."),
        ("contradiction", 2, "- Use pnpm.\n- Always use `npm`.", "Use pnpm.\nUse npm in examples."),
        ("contradiction", 2, "Indent with tabs.\nUse 4 spaces.", "Use tabs.\nUse uv, not poetry."),
        (
            "should-be-scoped",
            1,
            f"## When working on the frontend\n{lines(5)}",
            f"## When working on a bug\n{lines(5)}",
        ),
        (
            "should-be-skill",
            1,
            f"## Releasing\n{lines(6, '{}. Step.')}",
            f"## Principles\n{lines(6, '{}. Step.')}",
        ),
        ("should-be-hook", 1, "Never push to `main`.", "Never push to `main` unless asked."),
    ],
    ids=lambda value: str(value)[:16],
)
def test_notes(project, found, code, line, bad, good):
    project.write("frontend/app.ts", "")
    project.rule("a", bad)
    project.rule("b", good, folder="frontend")
    project.ok("render")

    assert found(code) == [(".syncd/rules/a.md", line)]
    project.ok("check", "--strict")

    project.rule("a", good)
    assert found(code) == []
