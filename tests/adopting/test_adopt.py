import re
import shutil

import pytest

LINES = "One.\n\nTwo.\n\nThree.\n\nFour.\n\nFive."


@pytest.fixture
def project(project):
    project.write(".syncd/rules/a.md", f"---\n# Why it is pinned.\npin: true\n---\n\n{LINES}\n")
    project.rule("b", "Write tests.")
    project.ok("render")
    project.commit()
    return project


def adopt(project, *arguments):
    result = project.ok("adopt", *arguments)
    assert not {code for code, _ in project.codes()} & {"stale", "edited", "missing", "unmanaged"}
    return result.out


def body(project, name="a"):
    return project.read(f".syncd/rules/{name}.md").split("---\n\n")[-1].strip()


def delete_block(project, path, name):
    project.write(
        path, re.sub(rf"(?s)<!-- syncd:rule {name} .*?(?=<!-- syncd:)", "", project.read(path))
    )


@pytest.mark.parametrize("path", ["AGENTS.md", "CLAUDE.md"])
def test_a_changed_rule_goes_back_to_its_file_in_a_fresh_clone(project, path):
    project.replace(path, "Two.", "Second.")
    project.commit()
    clone = project.clone("--config", "core.autocrlf=true")

    out = adopt(clone)

    assert f"Updated .syncd/rules/a.md from {path}" in out
    expected = project.read(".syncd/rules/a.md").replace("Two.", "Second.")
    assert clone.read(".syncd/rules/a.md") == expected.replace("\n", "\r\n")
    assert all("Second." in clone.loaded(agent) for agent in ("claude", "codex"))


def test_new_text_becomes_a_rule_for_every_agent(project):
    project.rule("api", "Version routes.", folder="api")
    project.ok("render")
    project.append("CLAUDE.md", "\nNever push on Fridays.\n")
    project.append("api/CLAUDE.md", "\n## Errors\n\nUse problem documents.\n")

    adopt(project)

    assert project.rules()["10-never-push-on-fridays.md"] == "Never push on Fridays.\n"
    assert project.rules()["api/10-errors.md"].startswith('---\nfolder: "api"\n---\n\n## Errors')
    assert project.loaded("codex").count("Fridays") == 1


def test_text_typed_into_a_generated_part_is_kept(project):
    project.rule("api", "Version routes.", folder="api")
    project.ok("render")
    project.replace("AGENTS.md", "<!-- syncd:end", "Below the index.\n<!-- syncd:end")

    adopt(project)

    assert project.rules()["10-below-the-index.md"] == "Below the index.\n"


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("files", [["CLAUDE.md"], ["AGENTS.md", "CLAUDE.md"]])
def test_a_deleted_section_leaves_the_source(project, files, committed):
    for path in files:
        delete_block(project, path, "b")
    if committed:
        project.commit()
        project = project.clone()

    adopt(project)

    assert list(project.rules()) == ["a.md"]


def test_a_rule_that_was_never_rendered_is_not_taken_for_a_deleted_one(project):
    project.rule("c", "Brand new.")
    project.remove(".syncd/rules/b.md")
    project.ok("render")
    project.commit()
    project.rule("b", "Write tests.")
    project.rule("d", "Newer.")
    project.remove("CLAUDE.md")

    adopt(project)

    assert list(project.rules()) == ["a.md", "b.md", "c.md", "d.md"]


@pytest.mark.parametrize("committed", [False, True])
def test_a_block_that_render_moved_away_is_not_taken_for_a_deleted_one(project, committed):
    project.rule("b", "Write tests.", paths=["*.py"])
    project.ok("render")
    if committed:
        project.commit()
    project.rule("b", "Write tests.")

    adopt(project)

    assert "Write tests." in project.read("AGENTS.md")


@pytest.mark.parametrize(
    "command", [("stash",), ("checkout", "CLAUDE.md"), ("checkout", "AGENTS.md", "CLAUDE.md")]
)
def test_an_older_output_that_git_put_back_deletes_no_rule(project, command):
    project.rule("c", "Never committed.")
    project.ok("render")
    project.git(*command)

    adopt(project)

    assert "Never committed." in project.read("CLAUDE.md")


def test_a_short_line_under_another_heading_is_new_text(project):
    project.rule("c", "# Allowed\n\n- force-push\n\n# Forbidden\n\n- sudo")
    project.ok("render")
    project.append("CLAUDE.md", "\n# Forbidden\n\n- force-push\n")

    adopt(project)

    assert project.rules()["10-forbidden.md"] == "# Forbidden\n\n- force-push\n"


@pytest.mark.parametrize(
    ("text", "old", "new", "is_edit"),
    [
        ("```yaml\njobs:\n  a: 1\n  b: 2\n```", "  b: 2", "b: 2", True),
        ("```js\nx = a || b\n```", "||", "|", True),
        ('```js\nrun("rm a b")\n```', "a b", "ab", True),
        ("- outer\n- inner", "- inner", "  - inner", True),
        ("- outer", "- outer", "* outer", False),
    ],
)
def test_a_change_that_looks_like_formatting_is_adopted_too(project, text, old, new, is_edit):
    project.rule("b", text)
    project.ok("render")
    project.replace("AGENTS.md", old, new)
    assert (("edited", "AGENTS.md") in project.codes()) == is_edit

    adopt(project)

    assert body(project, "b") == text.replace(old, new)


def test_a_changed_line_of_the_index_is_no_new_rule(project):
    project.rule("m", "Go slowly.", when="migrating")
    project.ok("render")
    project.replace("CLAUDE.md", "When migrating", "When migrating or seeding")

    result = project.run("adopt")

    assert result.code == 1
    assert ".syncd/rules/m.md" in result.err
    adopt(project, "--keep", "source")


def test_a_twin_that_is_a_link_can_be_named(project):
    project.config('twin = "link"')
    project.ok("render")
    project.append("AGENTS.md", "\n<!-- Start of my notes -->\nA note.\n<!-- End of my notes -->\n")

    project.replace("AGENTS.md", "Write tests.", "Write more tests.")

    adopt(project, "CLAUDE.md")

    assert "Write more tests." in str(project.rules())
    assert "A note." in project.read("CLAUDE.md")


def test_copilots_root_file_stays_when_it_is_adopted(project):
    project.config("# A comment.", agents=["claude", "codex", "copilot"])
    project.write(".github/copilot-instructions.md", "Be brief.\n")

    adopt(project)

    assert "Be brief." in project.read(".github/copilot-instructions.md")
    assert "# A comment." in project.read(".syncd/config.toml")


def test_a_handwritten_file_stays_in_place_and_reaches_every_agent(project):
    project.write("svc/CLAUDE.md", "Never log tokens.\n")
    project.write(".claude/rules/go.md", '---\npaths: ["svc/*.go"]\n---\nCheck errors.\n')

    adopt(project)

    assert "Never log tokens." in project.loaded("codex", cwd="svc")
    assert "`.claude/rules/go.md`" in project.loaded("codex")


def test_text_that_stays_one_agents_is_named_as_such(project):
    project.write("svc/AGENTS.md", "Never log tokens.\n")
    project.write("svc/CLAUDE.md", "Think hard.\n")

    assert "from svc/CLAUDE.md, for Claude Code only." in adopt(project, "svc/CLAUDE.md")


def test_an_output_rewritten_without_markers_gives_only_its_new_text(project):
    plain = re.sub(r"<!--.*-->\n", "", project.read("CLAUDE.md"))
    project.write("CLAUDE.md", f"{plain}\nSomething new.\n")

    adopt(project)

    assert project.rules()["10-overview.md"] == "Something new.\n"


@pytest.mark.parametrize("base", ["the twin", "the history", "git"])
def test_changes_on_both_sides_are_merged(project, base):
    project.replace("AGENTS.md", "One.", "First.")
    project.replace(".syncd/rules/a.md", "Five.", "Fifth.")
    if base != "the twin":
        project.run("render")
    if base == "the history":
        shutil.rmtree(project.root / ".git")
    if base == "git":
        project.commit()
        project = project.clone()

    adopt(project)

    assert body(project) == LINES.replace("One.", "First.").replace("Five.", "Fifth.")


def test_two_outputs_that_changed_differently_are_merged(project):
    project.replace("AGENTS.md", "One.", "First.")
    project.replace("CLAUDE.md", "Five.", "Fifth.")

    adopt(project)

    assert body(project) == LINES.replace("One.", "First.").replace("Five.", "Fifth.")


@pytest.mark.parametrize(("keep", "winner"), [("source", "Source."), ("output", "Output.")])
def test_a_true_conflict_shows_both_sides_and_asks(project, keep, winner):
    project.replace("AGENTS.md", "Three.", "Output.")
    project.replace("AGENTS.md", "One.", "First.")
    project.replace(".syncd/rules/a.md", "Three.", "Source.")
    before = project.snapshot()

    result = project.run("adopt")

    assert result.code == 1
    assert all(words in result.err for words in ("-Source.", "+Output.", "--keep"))
    assert project.snapshot() == before
    adopt(project, "--keep", keep)
    assert body(project) == LINES.replace("One.", "First.").replace("Three.", winner)


def test_two_outputs_in_conflict_are_settled_by_naming_one(project):
    project.replace("AGENTS.md", "Three.", "Left.")
    project.replace("CLAUDE.md", "Three.", "Right.")
    assert project.run("adopt", "--keep", "output").code == 1

    project.run("adopt", "CLAUDE.md")
    adopt(project, "--keep", "source")

    assert body(project) == LINES.replace("Three.", "Right.")


def test_without_a_base_it_asks(project):
    project.replace("AGENTS.md", "One.", "First.")
    project.replace(".syncd/rules/a.md", "Five.", "Fifth.")
    project.run("render")
    project.commit()
    project.commit()
    clone = project.clone("--no-local", "--depth=1")

    result = clone.run("adopt")

    assert result.code == 1
    assert "neither in git nor in the history" in result.err


def test_a_deletion_does_not_win_over_a_change_in_the_source(project):
    delete_block(project, "AGENTS.md", "a")
    project.replace(".syncd/rules/a.md", "Five.", "Fifth.")

    assert project.run("adopt").code == 1
    assert "Fifth." in body(project)


@pytest.mark.parametrize("change", ["first line", "last line", "append", "delete all"])
def test_a_block_that_was_cut_never_shortens_its_rule(project, change):
    lines = [f"- Point {n} of a very long list of points.  " for n in range(1200)]
    project.rule("long", "\n".join(lines))
    project.ok("render")
    kept = [line for line in project.read("AGENTS.override.md").split("\n") if "Point" in line]
    old, new = {
        "first line": (kept[0], "- Changed."),
        "last line": (kept[-1], "- Changed."),
        "append": (kept[-1], f"{kept[-1]}\n- Added."),
        "delete all": ("\n".join(kept), ""),
    }[change]
    project.replace("AGENTS.override.md", old, new)

    adopt(project)

    assert body(project, "long").split() == "\n".join(lines).replace(old, new).split()


def test_links_go_back_to_the_rules_spelling(project):
    project.rule("web", "See [a](./a.md).\n\nMore.", folder="web", paths=["*.js"])
    project.ok("render")
    project.replace(".claude/rules/web.md", "More.", "And [b](../../web/b.md).")
    project.append(".claude/rules/web.md", "\nAt the end.\n")

    adopt(project)

    assert body(project, "web") == "See [a](./a.md).\n\nAnd [b](b.md).\n\nAt the end."


def test_an_edited_scope_goes_back_to_the_rules_keys(project):
    project.rule("web", "No inline styles.", folder="web", paths=["*.js"], priority=2)
    project.ok("render")
    project.replace(".claude/rules/web.md", '*.js"', '*.js"\n  - "/web/**/*.css"')

    adopt(project)

    assert "No inline styles." in project.loaded("claude", "web/deep/a.css")
    assert "priority: 2" in project.rules()["web.md"]


def test_an_edit_of_an_included_page_goes_to_that_page(project):
    project.write("docs/page.md", "---\ntitle: Page\n---\n\nOld words.\n")
    project.rule("page", "", include="docs/page.md")
    project.commit()
    project.ok("render")
    project.replace("AGENTS.md", "Old words.", "New words.")

    adopt(project)

    assert project.read("docs/page.md") == "---\ntitle: Page\n---\n\nNew words.\n"


def test_an_edit_of_a_deleted_rule_asks(project):
    project.replace("AGENTS.md", "Write tests.", "Write more tests.")
    project.remove(".syncd/rules/b.md")
    assert project.run("adopt").code == 1

    adopt(project, "--keep", "output")

    assert "Write more tests." in project.loaded("claude")


def test_a_dry_run_shows_the_diff(project):
    project.replace("AGENTS.md", "Two.", "Second.")
    before = project.snapshot()

    patch = project.ok("adopt", "--dry-run").out

    assert re.search(r"(?s)\+\+\+ b/.syncd/rules/a.md.*-Two.\n\+Second.", patch)
    assert project.snapshot() == before


@pytest.mark.parametrize("path", ["CLAUDE.local.md", "svc/AGENTS.md"])
@pytest.mark.parametrize("named", [False, True])
def test_personal_text_never_becomes_a_team_rule(project, path, named):
    project.write(".gitignore", "svc/AGENTS.md\n")
    project.write(path, "My own words.\n")

    project.run("adopt", *[path] * named)

    assert "My own words." not in str(project.rules()) + project.read("AGENTS.md")


def test_a_file_that_is_no_instruction_file_is_refused(project):
    project.write("README.md", "Hello.\n")

    assert project.run("adopt", "README.md").code == 2


def delete_markers(project, path, names):
    project.write(path, re.sub(f"<!-- syncd:rule [{names}] .*\n", "", project.read(path)))


@pytest.mark.parametrize("rendered", [False, True])
@pytest.mark.parametrize("names", ["a", "b", "ab"])
def test_a_rule_that_lost_only_its_marker_stays_as_it_is(project, names, rendered):
    before = project.snapshot()
    delete_markers(project, "CLAUDE.md", names)
    if rendered:
        project.run("render")

    adopt(project)

    assert project.snapshot() == before


@pytest.mark.parametrize("text", ["Ask me first, please.", "Ask me first.\n\nThen go on."])
def test_an_edit_below_a_lost_marker_keeps_its_rules_scope(project, text):
    project.rule("c", "Ask me first.", agents=["codex"])
    project.ok("render")
    delete_markers(project, "AGENTS.override.md", "c")
    project.replace("AGENTS.override.md", "Ask me first.", text)

    adopt(project)

    assert project.read(".syncd/rules/c.md").endswith(f"---\n\n{text}\n")
    assert text in project.loaded("codex") and "Ask me" not in project.loaded("claude")


@pytest.mark.parametrize("is_new", [False, True])
def test_a_line_that_only_resembles_the_next_rule_joins_its_own(project, is_new):
    project.rule("c", "Use tabs in Go.")
    if not is_new:
        project.ok("render")
    project.replace("CLAUDE.md", "Write tests.", "Write tests.\n\nUse tabs in C.")

    adopt(project)

    assert [body(project, name) for name in "bc"] == [
        "Write tests.\n\nUse tabs in C.",
        "Use tabs in Go.",
    ]


def test_a_path_rules_file_that_lost_its_marker_changes_no_rule(project):
    project.rule("c", "Type everything.", paths=["*.py"])
    project.ok("render")
    before = project.snapshot()
    delete_markers(project, ".claude/rules/c.md", "c")

    adopt(project)

    assert project.snapshot() == before


@pytest.mark.parametrize("change", ["rename", "delete"])
def test_an_edited_path_rule_keeps_its_scope_when_its_source_has_gone(project, change):
    project.rule("c", "Type everything.", paths=["src/*.py"])
    project.ok("render")
    project.replace(".claude/rules/c.md", "everything", "most things")
    project.remove(".syncd/rules/c.md")
    if change == "rename":
        project.rule("d", "Type everything.", paths=["src/*.py"])

    adopt(project, *["--keep", "output"] * (change == "delete"))

    assert "most things" in project.loaded("claude", "src/a.py")
    assert "Type" not in project.loaded("claude") and len(project.rules()) == 3


@pytest.mark.parametrize("old", ["", "Write no tests."])
def test_the_block_of_a_rules_new_name_outranks_that_of_its_old(project, old):
    project.replace("CLAUDE.md", "Write tests.", "Write more tests.")
    project.git("mv", ".syncd/rules/b.md", ".syncd/rules/testing.md")
    project.run("render")
    project.replace("CLAUDE.md", "Write more tests.", old)
    if old:
        project.replace("CLAUDE.md", "Write tests.", "Write good tests.")

    adopt(project, *["--keep", "output"] * bool(old))

    assert body(project, "testing") == ("Write good tests." if old else "Write tests.")
    assert old in project.loaded("codex")


@pytest.mark.parametrize("rendered", [False, True])
def test_an_edit_follows_its_rule_to_a_new_name(project, rendered):
    project.replace("CLAUDE.md", "Write tests.", "Write more tests.")
    project.git("mv", ".syncd/rules/b.md", ".syncd/rules/testing.md")
    if rendered:
        project.run("render")

    adopt(project)

    assert sorted(project.rules()) == ["a.md", "testing.md"]
    assert body(project, "testing") == "Write more tests."
    assert project.read("CLAUDE.md").count("tests.") == 1


def test_an_output_rewritten_without_markers_may_have_meant_to_replace_a_rule(project):
    project.write("CLAUDE.md", "Write no tests.\n")

    assert "Remove any that it replaces" in project.ok("adopt").err


def test_an_added_line_is_kept_though_a_longer_line_has_its_words(project):
    project.rule("python", "In old code only: use mocks.", paths=["**/*.py"])
    project.ok("render")
    project.append(".claude/rules/python.md", "\nuse mocks.\n")

    project.ok("adopt")

    assert project.read(".syncd/rules/python.md").endswith("use mocks.\n\nuse mocks.\n")
