"""What the recorded cases cannot show: reasons, cuts, and files at fixed places."""

import pytest
from syncd.adapters.claude.loader import load

from syncd.files.tree import Confined, Disk, Link, Overlay
from syncd.model.loading import Reason, Role, Scope, Session

GO_RULE = '---\npaths: ["*.go"]\n---\nGo.\n'


def run(files, cwd="/p", reads=()):
    contents = {k: v.encode() if isinstance(v, str) else v for k, v in files.items()}
    tree = Overlay(Confined(Disk(), "/nowhere"), {"/p/.git/HEAD": b"", **contents})
    return load(tree, Session(cwd, "/h", reads=reads))


def skips(result):
    return [(skip.path, skip.reason, skip.by) for skip in result.skips]


def test_a_personal_file_hides_agents_md_at_launch_and_on_demand():
    files = {"/p/CLAUDE.local.md": "Mine.", "/p/AGENTS.md": "Root.", "/p/a/AGENTS.md": "Nested."}

    assert skips(run(files, reads=("/p/a/x",))) == [
        ("/p/AGENTS.md", Reason.HIDDEN, "/p/CLAUDE.local.md"),
        ("/p/a/AGENTS.md", Reason.HIDDEN, "/p/CLAUDE.local.md"),
    ]


@pytest.mark.parametrize("twin", ["Root.\n", Link("AGENTS.md")])
def test_agents_md_beside_its_twin_is_a_repeat(twin):
    result = run({"/p/AGENTS.md": "Root.\n", "/p/CLAUDE.md": twin})

    assert skips(result) == [("/p/AGENTS.md", Reason.REPEAT, "/p/CLAUDE.md")]


def test_an_import_is_outside_from_a_subfolder_only():
    files = {"/p/CLAUDE.md": "@docs/a.md", "/p/docs/a.md": "A."}

    assert [piece.importer for piece in run(files).pieces] == [None, "/p/CLAUDE.md"]
    assert skips(run(files, cwd="/p/src")) == [("/p/docs/a.md", Reason.OUTSIDE, "/p/CLAUDE.md")]


def test_bad_imports_name_their_importer_and_mentions_are_none():
    chain = {f"/p/{hop}.md": f"@{hop + 1}.md" for hop in range(1, 6)}
    files = {"/p/CLAUDE.md": "@gone.md @alice @a.png @1.md", "/p/a.png": "x", **chain}

    assert skips(run(files)) == [
        ("/p/gone.md", Reason.BAD_IMPORT, "/p/CLAUDE.md"),
        ("/p/a.png", Reason.BAD_IMPORT, "/p/CLAUDE.md"),
        ("/p/5.md", Reason.BAD_IMPORT, "/p/4.md"),
    ]


@pytest.mark.parametrize("rule", [GO_RULE, GO_RULE + "@../../a.md"])
def test_a_path_rule_is_unmatched_until_a_read_matches(rule):
    files = {"/p/.claude/rules/go.md": rule, "/p/a.md": "A."}
    matched = run(files, reads=("/p/a.py", "/p/a.go"))

    assert skips(run(files, reads=("/p/a.py",))) == [
        ("/p/.claude/rules/go.md", Reason.UNMATCHED, None)
    ]
    assert (matched.pieces[-1].trigger, matched.skips) == ("/p/a.go", [])


def test_near_names_and_excluded_files_are_told_apart():
    files = {
        "/p/claude.md": "Lower case.",
        "/p/CLAUDE.local.md": "Mine.",
        "/p/.claude/rules/a.mdc": "Cursor's.",
        "/p/.claude/settings.json": '{"claudeMdExcludes": ["**/*.local.md"]}',
    }

    assert skips(run(files)) == [
        ("/p/claude.md", Reason.NAME, None),
        ("/p/CLAUDE.local.md", Reason.SETTING, "/p/.claude/settings.json"),
        ("/p/.claude/rules/a.mdc", Reason.NAME, None),
    ]


def test_a_cut_names_its_line_in_the_file():
    text = "---\na: b\n---\n<!-- note -->\n\n" + ("x" * 99 + "\n") * 1502

    (piece,) = run({"/p/a/CLAUDE.md": text}, reads=("/p/a/x",)).pieces

    assert (piece.text.count("x"), piece.cut.line) == (99 * 1500, 1506)


def test_managed_policy_comes_first_and_cannot_be_excluded():
    files = {
        "/etc/claude-code/CLAUDE.md": "File.",
        "/etc/claude-code/.claude/rules/a.md": "Rule.",
        "/etc/claude-code/managed-settings.json": '{"claudeMd": "Key."}',
        "/h/.claude/settings.json": '{"claudeMd": "Ignored.", "claudeMdExcludes": ["/etc/**"]}',
        "/h/.claude/CLAUDE.md": "User.",
    }

    assert [(piece.text, piece.scope) for piece in run(files).pieces] == [
        ("File.", Scope.MANAGED),
        ("Key.", Scope.MANAGED),
        ("Rule.", Scope.MANAGED),
        ("User.", Scope.USER),
    ]


def test_subfolders_share_the_memory_of_the_repository():
    (piece,) = run({"/h/.claude/projects/-p/memory/MEMORY.md": "x\n" * 201}, cwd="/p/a").pieces

    assert (piece.scope, piece.text.count("x"), piece.cut.line) == (Scope.MEMORY, 200, 201)


def test_reads_and_skills_are_not_instructions():
    files = {"/p/.claude/skills/a/SKILL.md": "---\ndescription: Use.\n---\nBody.", "/p/x": "X."}

    assert [(piece.text, piece.role) for piece in run(files, reads=("/p/x",)).pieces] == [
        ("a: Use.", Role.LISTING),
        ("X.", Role.READ),
    ]


@pytest.mark.parametrize(
    "text",
    ["@" + "a/" * 3000 + "x.md", "@a\0.md", "---\npaths: '*'\nx: " + "[" * 1000 + "\n---\nText."],
    ids=["deep-import", "nul", "deep-yaml"],
)
def test_odd_text_still_loads(text):
    files = {"/p/.claude/rules/a.md": text}

    assert len(run(files, reads=("/p/x",)).pieces) == 1
