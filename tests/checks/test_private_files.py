"""What git ignores, or what lies outside, is not staged, quoted or sent to a model."""

import pytest

SKILL = "---\nname: deploy\ndescription: Ships a release.\n---\nShip it.\n"


def staged_secrets(project):
    project.git("add", "--all")
    return project.git("grep", "--cached", "-l", "MK_SECRET", check=False).split()


@pytest.fixture
def skilled(project):
    project.rule("basics", "Use tabs.")
    project.write(".syncd/skills/deploy/SKILL.md", SKILL)
    project.write(".syncd/skills/deploy/.gitignore", ".env\nkeys/\n")
    project.ok("render")
    project.commit()
    return project


@pytest.mark.parametrize("secret", [".env", "deep/er/.env", "keys/id"])
@pytest.mark.parametrize("loss", ["skill", "ignore file", "line", "agent"])
def test_a_copys_secret_stays_ignored_when_its_pattern_goes(skilled, secret, loss):
    skilled.write(f".claude/skills/deploy/{secret}", "MK_SECRET")
    if loss == "skill":
        skilled.git("rm", "-rq", ".syncd/skills/deploy")
    elif loss == "ignore file":
        skilled.remove(".syncd/skills/deploy/.gitignore")
    elif loss == "line":
        skilled.write(".syncd/skills/deploy/.gitignore", "*.log\n")
    else:
        skilled.config(agents=["codex"])

    assert "Git still ignores .claude/skills/deploy/" in skilled.ok("render").out

    assert skilled.exists(f".claude/skills/deploy/{secret}") and staged_secrets(skilled) == []
    skilled.ok("check")


def test_eject_leaves_the_sources_secret_ignored(skilled):
    skilled.write(".syncd/skills/deploy/.env", "MK_SECRET")

    skilled.ok("eject")

    assert skilled.exists(".syncd/skills/deploy/.env") and staged_secrets(skilled) == []


def test_adopt_and_undo_leave_a_secret_ignored(project):
    project.rule("basics", "Use tabs.")
    for name, text in {"SKILL.md": SKILL, ".gitignore": ".env\n", ".env": "MK_SECRET"}.items():
        project.write(f".cursor/skills/deploy/{name}", text)
    project.ok("adopt", "deploy")
    project.write(".claude/skills/deploy/.env", "MK_SECRET")
    assert staged_secrets(project) == []

    project.ok("undo")

    assert staged_secrets(project) == []


def test_a_write_is_refused_where_nothing_else_could_hide_the_secret(skilled):
    skilled.write(".gitignore", "!.claude/skills/**\n")
    skilled.write(".claude/skills/deploy/.env", "MK_SECRET")
    skilled.git("rm", "-rq", ".syncd/skills/deploy")

    assert ".claude/skills/deploy/.env: git would add this" in skilled.refused("render")
    assert staged_secrets(skilled) == []


@pytest.fixture
def secret(project):
    project.write(".gitignore", ".env\nmine.md\nAGENTS.override.md\n")
    project.write(".env", "DATABASE=MK_SECRET\n")
    project.write("mine.md", "MK_SECRET notes.\n")
    return project


@pytest.mark.parametrize("body", ["See @.env", "- `cat @.env `", "See @docs/a.md", "@linked.md"])
def test_a_rule_that_would_send_an_ignored_file_fails(secret, body):
    secret.write("docs/a.md", "And @../.env\n")
    secret.link("linked.md", ".env")
    secret.rule("pulled", body)
    secret.commit()

    result = secret.run("render")

    assert result.code == 1 and "error[private-file]" in result.text
    assert not secret.exists("CLAUDE.md") and "MK_SECRET" not in result.text


def test_a_clone_without_the_file_is_warned_and_only_the_config_accepts_it(secret):
    secret.rule("pulled", "See @.env")
    secret.commit()
    assert ("private-file", ".syncd/rules/pulled.md") in secret.clone().codes()

    secret.rule("pulled", "<!-- syncd-ignore private-file -->\nSee @.env")
    assert "private-file" in secret.refused("render")
    secret.config("[findings]", 'private-file = "off"')

    secret.ok("render")
    secret.ok("check", "--strict")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "@mine.md"),
        ("CLAUDE.md", "@~/credentials"),
        ("CLAUDE.md", "@../other/notes.md"),
        ("GEMINI.md", "@.git/config"),
        ("opencode.json", '{"instructions": [".env"]}'),
    ],
)
def test_the_audit_reports_an_import_or_setting(secret, path, text):
    secret.write(path, f"{text}\n")

    assert ("private-file", path) in secret.codes()
    assert "MK_SECRET" not in secret.run("check").text


@pytest.mark.parametrize("path", ["AGENTS.md", ".claude/rules", ".agents/skills/x", "a/CLAUDE.md"])
@pytest.mark.parametrize("target", ["outside", "ignored"])
def test_the_audit_reports_a_link(secret, home, path, target):
    secret.link(path, home / "notes" if target == "outside" else secret.root / "mine.md")

    assert ("private-file", path) in secret.codes()


def test_ones_own_imports_and_ordinary_words_are_not_reported(secret):
    secret.rule("basics", "Ask @alice about @types/node.")
    secret.write(".syncd/local/me.md", "@mine.md\n")
    secret.ok("render")

    assert "private-file" not in secret.run("check").text


def test_no_message_quotes_an_ignored_file(secret):
    secret.config("[findings]", 'private-file = "off"')
    secret.rule("a", "See @.env")
    secret.rule("b", "For Codex.", agents=["codex"])
    secret.write(".syncd/local/me.md", "MK_SECRET of mine.\n")
    secret.ok("render")
    secret.rule("a", "Ask for the settings.")
    secret.append("AGENTS.override.md", "\nMK_SECRET edit.\n")
    secret.replace(".claude/rules/syncd-local/personal.md", "of mine", "of theirs")
    secret.replace(".syncd/local/me.md", "of mine", "of ours")

    for command in (["check"], ["check", "--format", "github"], ["adopt"], ["render"]):
        assert "MK_SECRET" not in secret.run(*command).text


def test_an_import_from_an_ignored_clone_is_refused(secret):
    secret.append(".gitignore", "private/\n")
    secret.git("init", "--quiet", "private")
    secret.write("private/token.txt", "MK_SECRET")
    secret.rule("pulled", "See @private/token.txt")

    assert "private-file" in secret.refused("render")


def test_a_dry_run_does_not_quote_an_ignored_file(secret):
    secret.append(".gitignore", "CLAUDE.md\n")
    secret.write("CLAUDE.md", "MK_SECRET of mine.\n")
    secret.rule("a", "Use tabs.")

    result = secret.run("render", "--force", "--dry-run")

    assert "MK_SECRET" not in result.text and "CLAUDE.md would change too" in result.err
