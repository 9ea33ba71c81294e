"""A check that reaches no verdict still prints a valid document."""

import json

import pytest

from tests.views.test_formats import sarif


@pytest.fixture
def broken(project):
    inner = type(project)(project.root / "app")
    inner.rule("typo", "Add type hints.", pathz=["*.py"])
    project.commit()
    return inner


@pytest.mark.parametrize("options", [[], ["--staged"]])
def test_a_broken_source_is_named_in_every_format(broken, options):
    for format in ("json", "sarif", "github"):
        assert broken.run("check", "--format", format, *options).code == 2

    [finding] = broken.findings(*options)
    assert (finding["code"], finding["severity"]) == ("cannot-check", "error")
    assert (finding["path"], finding["line"]) == (".syncd/rules/typo.md", 2)
    sarif(broken, *options)
    [run] = json.loads(broken.run("check", "--format", "sarif", *options).out)["runs"]
    [place] = run["results"][0]["locations"]
    assert place["physicalLocation"]["artifactLocation"]["uri"] == "app/.syncd/rules/typo.md"
    assert not run["invocations"][0]["executionSuccessful"]


def test_a_failure_without_a_file_is_in_the_document_too(project, monkeypatch):
    monkeypatch.setenv("PATH", "/none")

    sarif(project)
    for format in ("json", "sarif", "github"):
        result = project.run("check", "--format", format)
        assert result.code == 2 and "syncd needs git" in result.out


def test_a_folder_that_does_not_exist_is_named_in_every_format(project):
    gone = type(project)(project.root / "gone")

    sarif(gone)
    for format in ("json", "sarif", "github"):
        result = gone.run("check", "--format", format)
        assert result.code == 2 and str(gone.root) in result.out
