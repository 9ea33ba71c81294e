import base64
import hashlib
import random
import string

import pytest


def noise(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


VALUE = noise(36)
TOKEN = "ghp_" + VALUE
PEM_LINES = base64.encodebytes(hashlib.shake_128(b"pem").digest(600)).decode().split()
PEM = "\n".join(["-----BEGIN " + "PRIVATE KEY-----", *PEM_LINES, "-----END PRIVATE KEY-----"])


def places(project):
    return [(f["path"], f["line"]) for f in project.findings() if f["code"] == "secret"]


@pytest.mark.parametrize(
    ("prefix", "value", "suffix"),
    [
        ("sk-ant-api03-", noise(95), ""),
        ("sk-proj-", noise(80), ""),
        ("sk-", noise(48), ""),
        ("ghp_", noise(36), ""),
        ("github_pat_", noise(82), ""),
        ("glpat-", noise(20), ""),
        ("AKIA", noise(16, string.ascii_uppercase), ""),
        ("aws_secret_access_key = ", noise(40), ""),
        ("AIza", noise(35), ""),
        ("GOCSPX-", noise(28), ""),
        ("xoxb-", "20493-" + noise(30), ""),
        ("https://hooks.slack.com/services/", f"T{noise(8)}/B{noise(10)}/{noise(24)}", ""),
        ("sk_live_", noise(24), ""),
        ("npm_", noise(36), ""),
        ("pypi-", "AgE" + noise(90), ""),
        ("hf_", noise(34), ""),
        ("SG.", f"{noise(22)}.{noise(43)}", ""),
        ("postgres://app:", noise(20) + "7", "@db.shop.invalid/main"),
    ],
    ids=lambda part: part[:8],
)
def test_an_audit_reports_a_secret_and_does_not_print_it(project, prefix, value, suffix):
    project.write("AGENTS.md", f"# Access\n\nLog in with `{prefix}{value}{suffix}`.\n")

    result = project.run("check")

    assert result.code == 1
    assert places(project) == [("AGENTS.md", 3)]
    assert value[:10] not in result.text


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "sk-ant-api03-your-own-value-goes-right-here",
        "sk-ant-...",
        "task-" + noise(40),
        "postgres://app:${DB_PASSWORD}@db.shop.invalid/main",
        f"postgres://app:{noise(20)}7@localhost/main",
        "-----BEGIN " + "PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    ],
)
def test_a_placeholder_is_no_secret(project, text):
    project.write("AGENTS.md", f"Set it:\n\n{text}\n")

    project.ok("init", "--split")

    assert text in project.read("CLAUDE.md")


@pytest.mark.parametrize("flags", [[], ["--force"], ["--dry-run"]])
def test_render_copies_no_secret(project, flags):
    project.rule("access", f"# Access\n\nUse {TOKEN}.", description="Access")
    before = project.snapshot()

    result = project.run("render", *flags)

    assert result.code == 1
    assert "error[secret] .syncd/rules/access.md:6" in result.err
    assert VALUE not in result.text
    assert project.snapshot() == before


def test_front_matter_and_included_files_are_searched_too(project):
    project.write("guide.md", f"One.\n\n{PEM}\n")
    project.rule("guide", "", include="guide.md")
    project.rule("login", "Log in.", when=f"logging in with {TOKEN}")
    project.commit()

    assert project.run("render").code == 1
    assert places(project) == [(".syncd/rules/login.md", 2), ("guide.md", 4)]


@pytest.mark.parametrize("path", ["CLAUDE.md", ".claude/rules/a.md", ".ruler/AGENTS.md"])
def test_init_names_the_original_line(project, path):
    project.write(path, f"# Notes\n\n## Style\n\nBe brief.\n\n## Access\n\nUse {TOKEN}.\n")
    before = project.snapshot()

    result = project.run("init", "--split")

    assert result.code == 1
    assert f"error[secret] {path}:9" in result.err
    assert ".syncd/rules" not in result.err
    assert project.snapshot() == before


def test_adopt_names_the_line_of_the_edit(project):
    project.rule("style", "Be brief.")
    project.ok("render")
    project.replace("AGENTS.md", "Be brief.", f"Be brief. Use {TOKEN}.")
    line = project.read("AGENTS.md").split(TOKEN)[0].count("\n") + 1
    before = project.snapshot()

    result = project.run("adopt")

    assert result.code == 1
    assert f"error[secret] AGENTS.md:{line}" in result.err
    assert project.snapshot() == before


def test_a_secret_in_another_tools_block_is_not_carried_into_the_twin(project):
    project.rule("style", "Be brief.")
    project.ok("render")
    project.append("AGENTS.md", f"\n<!-- BEGIN tracker -->\nUse {TOKEN}.\n<!-- END tracker -->\n")

    result = project.run("render")

    assert "error[secret] AGENTS.md:" in result.err
    assert VALUE not in project.read("CLAUDE.md")


def test_a_comment_lets_one_secret_through(project):
    project.write("AGENTS.md", f"<!-- syncd-ignore secret -->\n```\n\n{TOKEN}\n```\n")
    project.ok("init", "--split")
    assert TOKEN in project.read("CLAUDE.md")

    project.rule("other", f"Use {TOKEN}.")

    assert places(project) == [(".syncd/rules/other.md", 1)]


@pytest.mark.parametrize(("level", "status"), [("off", 0), ("note", 1)])
def test_only_off_in_the_config_lifts_the_refusal(project, level, status):
    project.config("[findings]", f'secret = "{level}"')
    project.rule("access", f"Use {TOKEN}.")

    assert project.run("render").code == status


@pytest.mark.parametrize("edit", [TOKEN, "word " * 19 + TOKEN, PEM], ids=["whole", "cut", "pem"])
@pytest.mark.parametrize(
    "command", ["check", "check --format json", "render", "render --force --dry-run"]
)
def test_no_diff_shows_a_secret(project, edit, command):
    project.rule("style", "Be brief.")
    project.ok("render")
    project.replace("AGENTS.md", "Be brief.", edit)

    shown = project.run(*command.split()).text

    assert "AGENTS.md" in shown
    assert not any(part[:8] in shown for part in (VALUE, *PEM_LINES))


def test_a_patch_hides_the_lines_of_a_key_that_are_only_context(project):
    project.config("[findings]", 'secret = "off"')
    project.rule("access", f"{PEM}\nOld.")
    project.ok("render")
    project.rule("access", f"{PEM}\nNew.")

    result = project.ok("render", "--dry-run")

    assert "+New." in result.out
    assert "do not apply this patch" in result.err
    assert not any(line in result.out for line in PEM_LINES)


def test_a_personal_file_is_not_the_teams_to_report(project):
    project.write(".gitignore", "CLAUDE.local.md\n")
    project.write("CLAUDE.local.md", f"Use {TOKEN}.\n")

    assert places(project) == []
