import re

ALL = ("claude", "codex", "cursor", "copilot", "gemini", "opencode", "pi")


def test_it_leaves_plain_files_whose_pointers_work(project):
    project.config(agents=ALL)
    project.rule("style", "Use tabs.")
    project.rule("api", "Version routes.", folder="api")
    project.rule("python", "Type everything; see [it](docs/a.md).", paths=["**/*.py"])
    project.rule("release", "Tag first.", when="releasing")
    project.rule("own", "Only for some.", agents=["claude", "codex", "pi"], folder="api")
    project.ok("render")
    project.append("AGENTS.md", "\nAn edit that was never adopted.\n")
    project.append("AGENTS.override.md", "\nAn edit that was never adopted.\n")
    before = project.snapshot()

    result = project.ok("eject")

    files = project.snapshot()
    text = "".join(data.decode() for data in files.values())
    assert "syncd:" not in text
    assert ".syncd" not in text + str(list(files))
    assert all(path in files for path in re.findall(r": `([^`]+\.md)`", text))
    assert "[it](../../docs/a.md)" in project.read(".agents/instructions/python.md")
    assert "never adopted" in project.read("AGENTS.md")
    assert "Type everything" in project.loaded("claude", "a.py")
    assert "warning[diverged] api/AGENTS.override.md" in result.out
    project.ok("undo")
    assert project.snapshot() == before


def test_it_brings_stale_outputs_up_to_date_first(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.rule("style", "Use spaces.")

    project.ok("eject")

    assert project.snapshot() == {"AGENTS.md": b"Use spaces.\n", "CLAUDE.md": b"Use spaces.\n"}


def test_it_refuses_while_a_rule_cannot_be_written(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.replace("AGENTS.md", "<!-- syncd:end -->", "")
    before = project.snapshot()

    assert project.run("eject").code == 1
    assert project.snapshot() == before


def test_init_takes_the_files_in_again(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.ok("eject")

    project.ok("init", "--split")

    assert list(project.rules().values()) == ["Use tabs.\n"]


def test_links_between_rules_and_an_edited_index_follow_the_rules(project):
    project.rule("a", "See [b](.syncd/rules/b.md).", when="asked")
    project.rule("b", "Rule b.")
    project.ok("render")
    project.replace("AGENTS.md", "## More rules", "## More rules\n\nA line by hand.")

    project.ok("eject")

    assert "`.agents/instructions/a.md`" in project.read("AGENTS.md")
    assert "(../../.agents/instructions/b.md)" in project.read(".agents/instructions/a.md")
    assert project.read(".agents/instructions/b.md") == "Rule b.\n"


def test_a_rule_whose_only_output_is_ignored_stays_in_the_repository(project):
    project.write(".gitignore", ".claude/\n")
    project.rule("mine", "Think first.", agents=["claude"])

    project.ok("eject")
    project.commit()

    assert "Think first." in project.clone().read(".agents/instructions/mine.md")
    assert "`syncd undo`" in project.refused("render", code=2)


def test_it_refuses_while_a_rule_has_changed_on_both_sides(project):
    project.rule("style", "Use tabs.\n\nBe brief.\n\nTest.")
    project.ok("render")
    project.replace("CLAUDE.md", "tabs", "spaces")
    project.append(".syncd/rules/style.md", "\nCommit often.\n")

    assert "syncd adopt" in project.refused("eject")

    project.ok("adopt")
    project.ok("eject")
    assert all(words in project.read("CLAUDE.md") for words in ("spaces", "Commit often."))
