import codecs

import pytest

TOOL = "<!-- BEGIN:web-tool -->\nRead the bundled docs.\n<!-- END:web-tool -->\n"


@pytest.fixture
def project(project):
    project.rule("a", "Use tabs.")
    project.rule("b", "Write tests.")
    project.ok("render")
    return project


def test_a_changed_rule_is_stale_with_a_diff_and_the_command_that_mends_it(project):
    project.rule("a", "Use spaces.")

    result = project.run("check")

    assert result.code == 1
    assert project.codes() == {("stale", "AGENTS.md"), ("stale", "CLAUDE.md")}
    assert "-Use tabs.\n    +Use spaces." in result.out
    assert "syncd render" in result.out


def test_an_edited_block_is_held_while_the_others_are_updated(project):
    project.replace("AGENTS.md", "Use tabs.", "Use tabs, always.")
    project.rule("b", "Write tests first.")

    result = project.run("render")

    assert result.code == 1
    assert "Use tabs, always." in project.read("AGENTS.md")
    assert "Write tests first." in project.read("AGENTS.md")
    assert ("edited", "AGENTS.md") in project.codes()


def test_text_outside_the_run_stays_in_place(project):
    project.write("CLAUDE.md", f"On top.\n\n{project.read('CLAUDE.md')}\nAt the end.\n")
    project.rule("b", "Write tests first.")

    assert project.run("render").code == 1

    assert project.read("CLAUDE.md").startswith("On top.\n")
    assert project.read("CLAUDE.md").endswith("\nAt the end.\n")
    assert "Write tests first." in project.read("CLAUDE.md")


def test_force_discards_an_edit_and_undo_brings_it_back(project):
    project.append("CLAUDE.md", "\nNever push on Fridays.\n")

    result = project.ok("render", "--force")

    assert "Discarded the edits in CLAUDE.md" in result.out
    assert project.codes() == set()
    project.ok("undo")
    assert "Never push on Fridays." in project.read("CLAUDE.md")


def test_a_new_rule_is_missing_and_is_added(project):
    project.rule("c", "Be brief.")
    assert ("missing", "AGENTS.md") in project.codes()

    result = project.ok("render")

    assert "Added new or missing blocks to AGENTS.md" in result.out
    assert "Be brief." in project.read("AGENTS.md")


def test_a_deleted_output_is_missing(project):
    project.remove("CLAUDE.md")

    assert project.codes() == {("missing", "CLAUDE.md")}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: f"\n\n{text}\n\n".encode(),
        lambda text: text.replace("\n\n", "\n").encode(),
    ],
    ids=["crlf", "bom", "more blank lines", "no blank lines"],
)
def test_line_endings_a_bom_and_blank_lines_are_no_edits(project, save):
    project.write("AGENTS.md", save(project.read("AGENTS.md")))
    before = project.snapshot()

    project.ok("render")

    assert project.codes() == set()
    assert project.snapshot() == before


def test_an_output_saved_as_utf16_is_written_anew(project):
    clean = project.read("AGENTS.md")
    project.write("AGENTS.md", clean.encode("utf-16"))
    assert project.codes() == {("stale", "AGENTS.md")}

    project.ok("render")

    assert project.read("AGENTS.md") == clean


def test_front_matter_is_judged_and_kept_on_line_one(project):
    project.rule("python", "Type everything.", paths=["*.py"])
    project.write("a.py", "")
    project.ok("render")
    path = ".claude/rules/python.md"
    clean = project.read(path)
    project.write(path, "\n" + clean)
    assert project.codes() == {("stale", path)}
    project.ok("render")
    assert project.read(path) == clean

    project.replace(path, "*.py", "*.pyi")

    assert project.run("render").code == 1
    assert "*.pyi" in project.read(path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<!-- syncd:end -->\n", "My notes.\n"),
        ("<!-- syncd:rule b", "My notes.\n\n<!-- syncd:rule\tb"),
        ("<!-- syncd:rule b", "<!-- syncd:end -->\nMy notes.\n<!-- syncd:rule b"),
    ],
)
def test_broken_markers_hold_the_file_and_name_the_line(project, old, new):
    project.replace("AGENTS.md", old, new)
    project.rule("a", "Use spaces.")
    broken = project.read("AGENTS.md")

    results = [project.run("render") for _ in range(2)]

    assert [result.code for result in results] == [1, 1]
    assert project.read("AGENTS.md") == broken
    assert next(f["line"] for f in project.findings() if f["code"] == "edited") >= 9


def test_a_handwritten_file_in_an_outputs_place_is_held(project):
    project.write("CLAUDE.md", "Written by hand.\n")

    result = project.run("render")

    assert result.code == 1
    assert project.read("CLAUDE.md") == "Written by hand.\n"
    assert ("unmanaged", "CLAUDE.md") in project.codes()


def test_force_replaces_only_files_in_an_outputs_place(project):
    project.write("CLAUDE.md", "Written by hand.\n")
    project.write(".claude/rules/mine.md", "Also by hand.\n")

    project.ok("render", "--force")

    assert project.read("CLAUDE.md") == project.read("AGENTS.md")
    assert project.read(".claude/rules/mine.md") == "Also by hand.\n"


def test_an_edited_orphan_is_kept_with_its_scope(project):
    project.rule("python", "Type everything.", paths=["*.py"])
    project.ok("render")
    project.replace(".claude/rules/python.md", "everything", "all but tests")
    project.remove(".syncd/rules/python.md")

    assert project.run("render").code == 1

    assert "Type all but tests." in project.loaded("claude", "a.py")
    assert "Type all but tests." not in project.loaded("claude")
    assert project.codes() == {("edited", ".claude/rules/python.md")}


def test_a_formatters_changes_are_no_edit(project):
    project.rule("a", "Title\n=====\n\n* one *two*\n* three\n\n|a|b|\n|-|-|\n|c|d|")
    project.ok("render")
    formatted = "# Title\n\n- one _two_\n- three\n\n| a   | b   |\n| --- | --- |\n| c   | d   |"
    for path in ("AGENTS.md", "CLAUDE.md"):
        project.replace(path, project.read(".syncd/rules/a.md").strip(), formatted)
    assert project.codes() == set()
    project.rule("a", formatted)
    assert project.codes() == set()
    project.rule("a", "Something else.")

    project.ok("render")

    assert "Title" not in project.read("AGENTS.md")


@pytest.mark.parametrize("path", ["AGENTS.md", "CLAUDE.md"])
@pytest.mark.parametrize("place", ["top", "end", "inside"])
def test_another_tools_block_is_no_edit_and_is_carried(project, path, place):
    text = project.read(path)
    inside = text.replace("Use tabs.\n", f"Use tabs.\n\n{TOOL}")
    project.write(
        path, {"top": f"{TOOL}\n{text}", "end": f"{text}\n{TOOL}", "inside": inside}[place]
    )

    project.ok("render")

    assert project.read("AGENTS.md") == project.read("CLAUDE.md")
    assert project.read("AGENTS.md").count(TOOL) == 1
    assert project.codes() == set()


def test_a_tools_update_and_removal_of_its_block_are_carried(project):
    project.append("AGENTS.md", f"\n{TOOL}")
    project.rule("codex", "Only for Codex.", agents=["codex"])
    project.ok("render")

    project.replace("CLAUDE.md", "bundled docs", "new docs")
    project.ok("render")
    assert all("new docs" in project.loaded(agent) for agent in ("claude", "codex"))

    project.replace("AGENTS.md", TOOL.replace("bundled", "new"), "")
    project.ok("render")
    assert not any("docs" in project.loaded(agent) for agent in ("claude", "codex"))


def test_blocks_that_a_tool_made_different_stay_so(project):
    project.append("AGENTS.md", f"\n{TOOL}")
    project.append("CLAUDE.md", "\n" + TOOL.replace("bundled", "other"))

    project.ok("render")

    assert "bundled" in project.read("AGENTS.md")
    assert "other" in project.read("CLAUDE.md")
    assert {code for code, _ in project.codes()} == {"diverged"}


def test_a_tools_own_file_in_a_new_folder_gets_a_twin(project):
    project.write("web/AGENTS.md", TOOL)

    project.ok("render")

    assert "bundled docs" in project.loaded("claude", "web/a.js")
    assert project.codes() == set()
