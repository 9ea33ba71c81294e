import pytest


def prose(name, size):
    return "\n\n".join(f"{name} rule {n:05} is one of many lines." for n in range(size // 40))


def refused(project, *words):
    before = project.snapshot()
    for options in ((), ("--force",)):
        result = project.run("render", *options)

        assert result.code == 1
        assert all(word in result.err for word in (*words, "fix: ", "Nothing was written."))
        assert project.snapshot() == before


def test_a_twin_may_not_switch_off_a_handwritten_file_below(project):
    project.write("svc/AGENTS.md", "Never log tokens.\n")
    project.config('own = ["svc/AGENTS.md"]')
    project.rule("style", "Use tabs.")

    refused(project, "Claude Code", "svc/AGENTS.md", "Never log tokens.", "CLAUDE.md", "adopt")


@pytest.mark.parametrize("way", ["adopt", "exclude"])
def test_a_refusal_has_a_way_out(project, way):
    project.write("svc/AGENTS.md", "Never log tokens.\n")
    project.config('exclude = ["svc"]' * (way == "exclude"))

    project.ok("adopt" if way == "adopt" else "render")

    assert project.codes() == set()
    assert ("Never log" in project.loaded("claude", "svc/a.py")) == (way == "adopt")


def test_a_twin_may_not_switch_off_the_handwritten_file_beside_it(project):
    project.write(".claude/AGENTS.md", "Never log tokens.\n")
    project.rule("style", "Use tabs.")

    result = project.run("render")

    assert result.code == 1
    assert "Never log tokens." in result.err
    assert not project.exists("CLAUDE.md")


def test_an_override_may_not_replace_an_edit_that_it_does_not_carry(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.replace("AGENTS.md", "Use tabs.", "Use tabs.\n\nNever push on Fridays.")
    project.rule("codex", "Only for Codex.", agents=["codex"])
    before = project.snapshot()

    result = project.run("render")

    assert result.code == 1
    assert all(word in result.err for word in ("Codex", "Fridays", "AGENTS.override.md"))
    assert project.snapshot() == before


def test_a_longer_root_may_not_push_a_handwritten_file_past_the_budget(project):
    project.config('own = ["svc/AGENTS.md"]', agents=["codex"])
    project.write("svc/AGENTS.md", prose("Nested", 10_000))
    project.rule("root", prose("Root", 5_000))
    project.ok("render")
    project.rule("root", prose("Root", 28_000))

    refused(project, "Codex", "started in svc", "svc/AGENTS.md", "32,768")


@pytest.mark.parametrize("kind", ["ignored", "excluded", "nested repository"])
def test_files_that_are_not_the_teams_get_a_warning_and_never_block(project, kind):
    project.write("svc/AGENTS.md", "Never log tokens.\n")
    project.config('exclude = ["svc/**"]' * (kind == "excluded"))
    project.write(".gitignore", "svc/AGENTS.md\n" * (kind == "ignored"))
    if kind == "nested repository":
        project.git("init", "--quiet", "svc")

    result = project.ok("render")

    assert "warning[hidden] svc/AGENTS.md" in result.out
    assert project.read("svc/AGENTS.md") == "Never log tokens.\n"
    assert project.run("check").code == 0


def test_a_fault_that_was_there_before_is_reported_and_does_not_block(project):
    project.rule("style", "Use tabs.")
    project.ok("render")
    project.write("svc/.claude/AGENTS.md", "Never log tokens.\n")
    project.rule("style", "Use spaces.")

    result = project.run("render")

    assert "Use spaces." in project.read("AGENTS.md")
    assert "error[hidden] svc/.claude/AGENTS.md" in result.out


def test_dropping_or_rescoping_a_rule_is_the_users_choice(project):
    for name in "abcd":
        project.rule(name, f"Rule {name} says something.")
    project.ok("render")
    project.remove(".syncd/rules/a.md")
    project.rule("b", "Rule b says something.", agents=["codex"])
    project.rule("c", "Rule c says something.", paths=["*.py"])
    project.rule("d", "Rule d says something.", folder="sub")

    project.ok("render")

    assert "says something" not in project.loaded("claude")


def test_a_personal_file_does_not_switch_the_teams_rules_off(project):
    project.rule("api", "Version every route.", folder="api")
    project.ok("render")

    project.write("CLAUDE.local.md", "My own notes.\n")

    assert "Version every route." in project.loaded("claude", cwd="api")
    assert project.codes() == set()


@pytest.mark.parametrize("text", ["", "My own notes.\n"])
def test_a_stray_override_is_reported_as_hiding_the_rules(project, text):
    project.rule("style", "Use tabs.")
    project.ok("render")

    project.write("AGENTS.override.md", text)

    assert ("hidden", "AGENTS.md") in project.codes()


def test_a_link_to_a_handwritten_file_is_not_replaced(project):
    project.write("AGENTS.md", "Run the tests.\n")
    project.link("CLAUDE.md", "AGENTS.md")
    project.rule("style", "Use tabs.")

    project.ok("render")

    assert project.snapshot()["CLAUDE.md"] == "AGENTS.md"
    assert all(text in project.loaded("claude") for text in ("Run the tests.", "Use tabs."))
