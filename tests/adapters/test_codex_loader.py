"""What the recorded cases cannot show: reasons, cuts, the budget, and files at fixed places."""

from syncd.adapters.codex.loader import load

from syncd.files.tree import Confined, Disk, Link, Overlay
from syncd.model.loading import Budget, Cut, Reason, Session


def run(files, cwd="/p", **options):
    contents = {k: v.encode() if isinstance(v, str) else v for k, v in files.items()}
    tree = Overlay(Confined(Disk(), "/nowhere"), {"/p/.git/HEAD": b"", **contents})
    return load(tree, Session(cwd, "/h"), **options)


def skips(result):
    return [(skip.path, skip.reason, skip.by) for skip in result.skips]


def test_even_an_empty_override_hides_its_folder():
    result = run({"/p/AGENTS.md": "Root.", "/p/AGENTS.override.md": "", "/p/agents.md": "Lower."})

    assert skips(result) == [
        ("/p/agents.md", Reason.NAME, None),
        ("/p/AGENTS.md", Reason.HIDDEN, "/p/AGENTS.override.md"),
        ("/p/AGENTS.override.md", Reason.EMPTY, None),
    ]


def test_the_budget_cuts_one_file_and_drops_those_below():
    files = {"/p/AGENTS.md": "one\n", "/p/a/AGENTS.md": "two\nthree\n", "/p/a/b/AGENTS.md": "x"}

    result = run(files, cwd="/p/a/b", budget=10)

    assert [(piece.text, piece.cut) for piece in result.pieces] == [
        ("one\n", None),
        ("two\nth", Cut(2, 4, "budget spent")),
    ]
    assert skips(result) == [("/p/a/b/AGENTS.md", Reason.NO_ROOM, "/p/a/AGENTS.md")]
    assert result.budget == Budget(10, 10)


def test_the_users_config_beats_the_systems_and_both_beat_the_default():
    system = {"/etc/codex/config.toml": "project_doc_max_bytes = 5"}
    user = {"/h/.codex/config.toml": "project_doc_max_bytes = 7"}

    assert run(system, budget=10).budget.limit == 5
    assert run(system | user, budget=10).budget.limit == 7


def test_a_project_config_without_trust_is_named():
    result = run({"/p/.codex/config.toml": "project_doc_max_bytes = 5"})

    assert skips(result) == [("/p/.codex/config.toml", Reason.SETTING, None)]


def test_a_looping_link_is_blamed_for_the_whole_chain():
    result = run({"/p/AGENTS.md": "Root.", "/p/a/AGENTS.md": Link("AGENTS.md")}, cwd="/p/a")

    assert skips(result) == [("/p/AGENTS.md", Reason.HIDDEN, "/p/a/AGENTS.md")]
