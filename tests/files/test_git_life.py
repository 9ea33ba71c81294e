import shutil
import subprocess

import pytest

MESSY = """\
Title
=====
Text with *stress*, __weight__ and a link to http://example.com.
* one
    * nested `a_b`
+ two

1) first
1) second

|a|b|
|-|:-:|
|long cell|d|

***
## Heading:
```js
const a = {b:'c'}
```
"""


@pytest.fixture
def project(project):
    project.rule("a", "One.\n\nTwo.\n\nThree.\n\nFour.\n\nFive.")
    project.rule("b", "Write tests.")
    project.rule("api", "Version routes.", folder="api")
    project.ok("render")
    project.commit()
    return project


def on_two_branches(project, one, other, how="merge"):
    for branch, change in (("other", other), ("main", one)):
        project.git("checkout", "--quiet", "-B", branch, "main")
        change()
        project.run("render")
        project.commit()
    project.git(how, "other", check=False)


def test_branches_that_change_different_rules_merge(project):
    on_two_branches(
        project, lambda: project.rule("a", "Changed."), lambda: project.rule("b", "Too.")
    )

    assert project.git("status", "--porcelain") == ""
    assert project.codes() == set()


@pytest.mark.parametrize("how", ["merge", "rebase"])
@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("changes", ["new rules", "new folders", "deleted"])
def test_one_render_mends_a_conflict_between_generated_blocks(project, changes, style, how):
    project.git("config", "merge.conflictStyle", style)
    one, other = {
        "new rules": (lambda: project.rule("c", "Mine."), lambda: project.rule("d", "Theirs.")),
        "new folders": (
            lambda: project.rule("c", "Mine.", folder="c"),
            lambda: project.rule("d", "Theirs.", folder="d"),
        ),
        "deleted": (
            lambda: project.remove(".syncd/rules/b.md"),
            lambda: project.rule("c", "Theirs."),
        ),
    }[changes]
    on_two_branches(project, one, other, how)
    assert "<<<<<<<" in project.read("AGENTS.md")

    project.ok("render")

    assert "<<<<<<<" not in project.read("AGENTS.md") + project.read("CLAUDE.md")
    assert project.codes() == set()


def test_a_conflict_in_the_source_is_mended_once_it_is_resolved(project):
    on_two_branches(
        project, lambda: project.rule("b", "Mine."), lambda: project.rule("b", "Theirs.")
    )
    assert project.run("render").code == 1

    project.rule("b", "Both.")
    project.ok("render")

    assert project.codes() == set()


def test_a_conflict_that_was_committed_is_mended_in_a_clone(project):
    on_two_branches(
        project, lambda: project.rule("c", "Mine."), lambda: project.rule("d", "Theirs.")
    )
    project.commit()
    clone = project.clone()

    clone.ok("render")

    assert clone.codes() == set()


def test_handwritten_text_in_a_conflict_is_kept(project):
    on_two_branches(
        project,
        lambda: project.rule("b", "From the source."),
        lambda: project.replace("AGENTS.md", "Write tests.", "By hand."),
    )

    assert project.run("render").code == 1

    assert "By hand." in project.read("AGENTS.md")


@pytest.mark.parametrize("how", ["merge", "rebase"])
@pytest.mark.parametrize("edited", ["- two, by hand\n", ""], ids=["changed", "deleted"])
def test_an_edit_in_a_conflict_never_undoes_the_other_branchs_change(project, how, edited):
    project.rule("b", "- one\n- two\n- three")
    project.ok("render")
    project.commit()
    on_two_branches(
        project,
        lambda: project.replace(".syncd/rules/b.md", "three", "three!"),
        lambda: project.replace("CLAUDE.md", "- two\n", edited),
        how,
    )
    assert "<<<<<<<" in project.read("CLAUDE.md")
    assert project.run("render").code == 1

    assert project.run("adopt").code == 1
    project.ok("adopt", "--keep", "source")

    assert "three!" in project.rules()["b.md"]


def test_two_handwritten_sides_are_held_whole(project):
    on_two_branches(
        project,
        lambda: project.replace("AGENTS.md", "Write tests.", "Mine."),
        lambda: project.replace("AGENTS.md", "Write tests.", "Theirs."),
    )
    conflicted = project.read("AGENTS.md")

    assert project.run("render").code == 1

    assert project.read("AGENTS.md") == conflicted
    assert ("conflict-markers", "AGENTS.md") in project.codes()


@pytest.mark.parametrize(
    "command", [("prettier", "--write", "."), ("markdownlint", "--fix", "--dot", ".")], ids=min
)
@pytest.mark.parametrize("source_too", [False, True])
def test_a_formatter_over_the_whole_repository_blocks_no_one(project, command, source_too):
    program = shutil.which(command[0])
    if not program:
        pytest.skip(f"{command[0]} is not installed")
    project.config(agents=["claude", "codex", "cursor", "copilot", "gemini", "opencode"])
    project.rule("messy", MESSY)
    project.rule("scoped", MESSY.replace("Title", "Other"), paths=["**/*.md"], description="It's")
    project.rule("own", "Only *here*.", agents=["opencode", "gemini"])
    project.ok("render")
    for name in (".prettierignore", ".markdownlintignore"):
        project.write(name, "" if source_too else ".syncd\n")
    before = project.read("AGENTS.md")

    subprocess.run([program, *command[1:]], cwd=project.root, capture_output=True)

    assert project.read("AGENTS.md") != before
    project.ok("check")
    project.ok("render")
    project.rule("messy", "Something else.")
    project.ok("render")


def test_a_worktree_has_the_rules_and_renders_on_its_own(project, tmp_path):
    project.git("worktree", "add", "--quiet", str(tmp_path / "tree"))
    tree = type(project)(tmp_path / "tree")
    assert tree.codes() == set()
    tree.rule("b", "Only here.")

    tree.ok("render")

    assert "Only here." in tree.loaded("claude")
    assert project.git("status", "--porcelain") == ""


def test_a_sparse_checkout_sees_the_whole_project_and_writes_only_its_part(project):
    project.git("sparse-checkout", "set", "docs")
    assert not project.exists(".syncd/config.toml")
    assert project.codes() == set()
    project.git("sparse-checkout", "add", ".syncd")
    project.rule("b", "Changed.")

    project.ok("render")

    assert not project.exists("api")
    assert "`api/AGENTS.md`" in project.read("AGENTS.md")
    project.rule("api", "Changed too.", folder="api")
    assert "git sparse-checkout add api" in project.run("render").out


def test_a_project_in_a_subfolder_of_a_repository(project):
    project.write("other/.syncd/config.toml", "version = 1\n")
    project.write("other/.syncd/rules/own.md", "Its own rule.\n")

    project.ok("render", cwd="other")

    assert "Its own rule." in project.read("other/CLAUDE.md")
    assert project.codes() == set()
    assert project.run("check", cwd="other").code == 0


@pytest.mark.parametrize("command", ["eject", "init"])
def test_what_would_write_outside_a_sparse_checkout_names_the_way_out(project, command):
    if command == "init":
        project.ok("eject")
        project.commit()
    project.git("sparse-checkout", "set", ".syncd")

    result = project.run(command, *(["--split"] if command == "init" else []))

    assert result.code == 1
    assert "git sparse-checkout" in result.err
    assert not project.exists("api")


def test_a_renamed_folder_keeps_its_rules_until_they_name_it(project):
    project.git("mv", "api", "service")

    assert "write `folder: service`" in project.refused("render")
    assert project.refused("check").endswith(" adopt\n")

    project.replace(".syncd/rules/api.md", '"api"', "service")
    project.ok("render")
    assert (project.codes(), project.exists("api")) == (set(), False)


def test_a_rename_is_seen_past_ignored_leftovers_and_until_every_rule_follows(project):
    project.rule("more", "Page lists.", folder="api")
    project.write(".gitignore", "*.pyc\n")
    project.ok("render")
    project.commit()
    project.git("mv", "api", "service")
    project.write("api/app.pyc", "")
    project.replace(".syncd/rules/api.md", '"api"', "service")

    assert "more.md: `folder` is api, which has moved" in project.refused("render")


def test_a_copy_of_a_folder_is_no_rename(project):
    project.write("api/app.py", "")
    shutil.copytree(project.root / "api", project.root / "service")

    project.ok("render")


def test_a_renamed_folder_can_go_without_its_rules(project):
    project.git("mv", "api", "service")
    project.remove("service/AGENTS.md")

    assert "warning[dead-path] .syncd/rules/api.md" in project.ok("render").out


def test_a_misspelled_folder_gets_a_guess(project):
    project.write("api/app.py", "")
    project.rule("typo", "No tokens.", folder="apo")

    assert "Did you mean `api`?" in project.ok("render").out
    assert "Did you mean `api`?" in project.ok("check").out


def test_a_link_that_git_checked_out_as_text_is_named(project):
    project.config('twin = "link"')
    project.ok("render")
    project.commit()
    clone = project.clone("--config", "core.symlinks=false")

    assert "checked out the link CLAUDE.md as a text file" in clone.refused("check")

    clone.config('twin = "copy"')
    clone.ok("render")
    assert clone.codes() == set()


def test_an_empty_git_folder_above_a_plain_project_is_no_repository(project, tmp_path):
    (tmp_path / ".git").mkdir()
    plain = type(project)(tmp_path / "plain")
    plain.rule("style", "Use tabs.")

    plain.ok("render")

    assert "Use tabs." in plain.read("AGENTS.md")
