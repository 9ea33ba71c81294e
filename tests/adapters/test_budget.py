import re

import pytest

BUDGET = 32768


def section(name, size):
    lines = (f"- {name} point {n:04} has some words, é." for n in range(size // 40))
    return f"## {name}\n\n" + "\n".join(lines)


def chain(project, *folders):
    """The text that Codex reads in these folders."""
    files = ((f"{f}AGENTS.override.md", f"{f}AGENTS.md") for f in folders)
    return "".join(project.read(own if project.exists(own) else shared) for own, shared in files)


def size(text):
    return len(text.replace("\n", "\r\n").encode())


def test_a_chain_that_fits_has_no_override(project):
    project.rule("root", section("Root", 15_000))
    project.rule("api", section("Api", 12_000), folder="api")

    project.ok("render")

    assert not [path for path in project.snapshot() if "override" in path]


def test_upper_folders_keep_their_text_and_the_rest_is_pointed_to(project):
    project.rule("root", section("Root", 25_000))
    project.rule("api/1", section("Routes", 9_000), folder="api")
    project.rule("api/2", section("Errors", 2_000), folder="api")

    result = project.ok("render")

    text = chain(project, "", "api/")
    assert not project.exists("AGENTS.override.md")
    assert 0.8 * BUDGET < len(text.encode()) <= size(text) <= BUDGET
    assert 'in `api/AGENTS.md` (from the project root): the rest of "Routes", "Errors".' in text
    assert all(line.endswith("é.") for line in text.split("\n") if line.startswith("- R"))
    assert section("Routes", 9_000) in project.read("api/AGENTS.md")
    assert "warning[moved] api/AGENTS.override.md" in result.out
    assert project.run("check").code == 0


def test_a_root_over_budget_leaves_room_for_the_pointers_below(project):
    project.rule("root", section("Root", 50_000))
    project.rule("a", section("Alpha", 3_000), folder="a")
    project.rule("b", section("Beta", 3_000), folder="a/b")

    project.ok("render")

    loaded = project.loaded("codex", cwd="a/b")
    assert re.findall(r"read them in `(\S+)`", loaded) == [
        "AGENTS.md",
        "a/AGENTS.md",
        "a/b/AGENTS.md",
    ]
    assert (
        0.8 * BUDGET < size(chain(project, "")) < size(chain(project, "", "a/", "a/b/")) <= BUDGET
    )


def test_low_priority_moves_first_and_a_pinned_rule_never_does(project):
    project.rule("1", section("Low", 12_000), priority=-1)
    project.rule("2", section("Usual", 12_000))
    project.rule("3", section("Pinned", 9_000), folder="api", pin=True, priority=-5)
    project.rule("4", section("High", 9_000), folder="api", priority=1)

    project.ok("render")

    loaded = project.loaded("codex", cwd="api")
    assert all(
        section(n, s) in loaded for n, s in [("Pinned", 9000), ("High", 9000), ("Usual", 12000)]
    )
    assert section("Low", 12_000) not in loaded


def test_one_huge_block_is_stepped_over(project):
    fence = "```\n" + "a line of code\n" * 3000 + "```"
    project.rule("root", f"## Setup\n\nFirst.\n\n{fence}\n\n{section('Later', 30_000)}")

    project.ok("render")

    assert "a line of code" not in chain(project, "")
    assert 0.8 * BUDGET < size(chain(project, "")) <= BUDGET
    assert 'the rest of "Setup"' in chain(project, "")


@pytest.mark.parametrize(
    ("setting", "keys"), [('overflow = "refuse"', {}), ("", {"pin": True})], ids=["refuse", "pin"]
)
def test_what_may_not_move_and_does_not_fit_is_refused_with_the_sizes(project, setting, keys):
    project.config(setting)
    project.rule("root", section("Root", 20_000), **keys)
    project.rule("api", section("Api", 20_000), folder="api", **keys)

    result = project.run("render")

    assert result.code == 1
    assert re.search(r"started in api.*32,768 bytes.*\(the root [\d,]+, api [\d,]+\)", result.err)
    assert not project.exists("AGENTS.md")


def test_other_peoples_text_counts(project):
    project.config("[codex]", "budget = 6000", agents=["codex"])
    project.write("a/AGENTS.md", section("Handwritten", 2_000))
    project.write(
        "AGENTS.md", f"<!-- BEGIN:tool -->\n{section('Tool', 1_500)}\n<!-- END:tool -->\n"
    )
    project.rule("deep", section("Deep", 3_000), folder="a/b")

    project.ok("render")

    assert 0.8 * 6000 < size(chain(project, "", "a/", "a/b/")) <= 6000


def test_codex_only_rules_that_move_get_a_page(project):
    project.rule("1", section("Shared", 30_000))
    project.rule("2", section("Own", 6_000), agents=["codex"])

    project.ok("render")

    assert "`.agents/syncd/codex/rules.md`" in project.loaded("codex")
    assert section("Own", 6_000) in project.read(".agents/syncd/codex/rules.md")
    assert "Own point" not in project.loaded("claude")


def test_the_override_goes_when_the_chain_fits_again(project):
    project.rule("root", section("Root", 40_000))
    project.ok("render")
    project.rule("root", section("Root", 4_000))

    project.ok("render")

    assert not project.exists("AGENTS.override.md")


def test_a_lower_limit_in_codexs_committed_config_is_the_budget(project):
    project.write(".codex/config.toml", "project_doc_max_bytes = 8000\n")
    project.rule("root", section("Root", 17_000))
    project.commit()

    project.ok("render")

    assert 0.8 * 8000 < size(chain(project, "")) <= 8000


def test_a_shared_file_that_was_reformatted_can_get_an_override_and_keep_it(project):
    project.rule("1", "* Use *tabs* here.")
    project.ok("render")
    project.replace("AGENTS.md", "* Use *tabs* here.", "- Use _tabs_ here.")
    project.rule("2", section("Long", 40_000))

    project.ok("render")

    assert "- Use _tabs_ here." in project.read("AGENTS.md")
    assert not {code for code, _ in project.codes()} - {"moved", "too-long"}


def test_an_override_that_git_ignores_is_not_sold_as_a_cure(project):
    project.write(".gitignore", "AGENTS.override.md\n")
    project.write("AGENTS.md", section("Root", 41_000))

    out = project.ok("init").out

    assert "Codex was losing" not in out and "Codex still loses" in out
    assert "cuts the longer file there without notice" in out
    project.append("AGENTS.md", "A note.\n")
    project.ok("render")
    assert ("ignored-output", "AGENTS.override.md") in project.codes()
