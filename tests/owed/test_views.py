"""`explain` and `check` know who is connected; the team's verdict does not."""

import json
import re


def explained(project, *arguments):
    return json.loads(project.ok("explain", "--format", "json", *arguments).out)


def test_explain_shows_what_the_hook_sends(project, agent):
    project.rule("api", "Return JSON.", folder="api")
    project.rule("py", "Annotate.", paths=["**/*.py"])
    project.ok("render")
    question = ("--agent", "codex", "api/a.py")
    assert explained(project, *question)["agents"][0]["live"] == []

    project.ok("connect", "codex")

    answer, sent = explained(project, *question), agent("codex").read("api/a.py")
    assert [each["path"] for each in answer["agents"][0]["live"]] == re.findall(r"=== (\S+)", sent)
    assert [each["agents"]["codex"] for each in answer["rules"]] == ["live", "live"]
    assert "Live, after reading api/a.py" in project.ok("explain", *question).out
    assert project.loaded("codex", "api/a.py").endswith("Return JSON.\nAnnotate.\n")


def test_a_hidden_file_arrives_live_and_the_teams_check_still_reports_it(project):
    project.write("AGENTS.md", "Use tabs.\n")
    project.write("CLAUDE.md", "Be brief.\n")
    before = project.findings()

    project.ok("connect", "claude")

    cells = {each["path"]: each["agents"]["claude"] for each in explained(project)["files"]}
    assert cells == {"AGENTS.md": "live", "CLAUDE.md": "yes"}
    assert project.findings() == before != []


def test_connecting_mends_the_limits_of_personal_files(project):
    project.config(agents=["gemini", "pi"])
    project.rule("style", "Use tabs.")
    project.write(".syncd/local/me.md", "Mine.\n")
    project.write("sub/a.py", "")
    project.ok("render")
    assert [each["code"] for each in project.findings()] == ["undeliverable"] * 2

    project.ok("connect", "gemini", "pi")

    assert project.findings() == []
    for name in ("gemini", "pi"):
        assert [project.loaded(name, cwd=each).count("Mine.") for each in ("", "sub")] == [1, 1]
