"""What the recorded cases cannot show: reasons, roles, scopes, and all of Cursor."""

import pytest
from syncd.adapters.common import yaml_head
from syncd.adapters.copilot import loader as copilot
from syncd.adapters.cursor import loader as cursor
from syncd.adapters.gemini import loader as gemini
from syncd.adapters.opencode import loader as opencode
from syncd.adapters.pi import loader as pi

from syncd.files.tree import Confined, Disk, Link, Overlay
from syncd.model.loading import Role, Scope, Session

MEASURED = [copilot, gemini, opencode, pi]


@pytest.fixture
def run(tmp_path):
    repo = f"{tmp_path.resolve()}/repo"

    def run(loader, files, cwd="", reads=(), env=None):
        contents = {
            name.replace("~", f"{tmp_path.resolve()}/home")
            if name[0] == "~"
            else f"{repo}/{name}": (text.encode() if isinstance(text, str) else text)
            for name, text in {".git/HEAD": "", **files}.items()
        }
        tree = Confined(Overlay(Disk(), contents), str(tmp_path.resolve()))
        start = f"{repo}/{cwd}".rstrip("/")
        home = f"{tmp_path.resolve()}/home"
        session = Session(start, home, env or {}, tuple(f"{repo}/{each}" for each in reads))
        load = loader.load(tree, session)
        assert loader.load(tree, session) == load, "a load changed what the tree remembers"
        return load

    return run


def short(path):
    return path and path.rpartition("/repo/")[2]


def skips(load):
    return [(short(skip.path), skip.reason, short(skip.by)) for skip in load.skips]


def sent(load):
    pieces = (piece for piece in load.pieces if piece.role is not Role.READ)
    return [(short(piece.path), piece.role, short(piece.trigger)) for piece in pieces]


@pytest.mark.parametrize("loader", [opencode, pi])
def test_a_displaced_file_is_hidden_unless_it_is_a_twin(run, loader):
    files = {"AGENTS.md": "a", "CLAUDE.md": "b", "s/AGENTS.md": "c", "s/CLAUDE.md": "c"}

    assert sorted(skips(run(loader, files, "s"))) == [
        ("CLAUDE.md", "hidden", "AGENTS.md"),
        ("s/CLAUDE.md", "repeat", "s/AGENTS.md"),
    ]


@pytest.mark.parametrize(
    ("loader", "name"), [(pi, "agents.md"), (opencode, "Agents.md"), (gemini, "gemini.md")]
)
def test_a_wrong_letter_case_is_named(run, loader, name):
    assert skips(run(loader, {name: "a"})) == [(name, "name", None)]


@pytest.mark.parametrize(
    ("loader", "path"),
    [
        (copilot, "~/.copilot/copilot-instructions.md"),
        (gemini, "~/.gemini/GEMINI.md"),
        (opencode, "~/.config/opencode/AGENTS.md"),
        (pi, "~/.pi/agent/AGENTS.md"),
    ],
)
def test_the_users_file_has_the_user_scope(run, loader, path):
    assert [piece.scope for piece in run(loader, {path: "a"}).pieces] == [Scope.USER]


def test_opencode_blames_the_nested_file_that_hides_the_root(run):
    load = run(opencode, {"CLAUDE.md": "a", "s/AGENTS.md": "b"}, "s")

    assert skips(load) == [("CLAUDE.md", "hidden", "s/AGENTS.md")]


def test_opencode_does_not_call_a_listed_file_hidden(run):
    files = {"AGENTS.md": "a", "CLAUDE.md": "b", "opencode.json": '{"instructions": ["CLAUDE.md"]}'}

    assert skips(run(opencode, files)) == []


def test_pi_names_the_nested_file_that_a_read_passes(run):
    assert skips(run(pi, {"s/AGENTS.md": "a"}, reads=["s/x"])) == [("s/AGENTS.md", "outside", None)]


@pytest.mark.parametrize(("loader", "name"), [(copilot, "AGENTS.md"), (gemini, "GEMINI.md")])
def test_an_import_names_its_importer_whether_it_loads_or_not(run, loader, name):
    load = run(loader, {name: "@a.md\n@gone.md\n@~/x.md `@b.md`\n@../up.md", "a.md": "a"})
    reasons = {skip.path.rpartition("/")[2]: (skip.reason, short(skip.by)) for skip in load.skips}

    assert [(short(p.path), short(p.importer)) for p in load.pieces if p.importer] == [
        ("a.md", name)
    ]
    assert reasons["gone.md"] == ("bad-import", name)
    assert "b.md" not in reasons


def test_gemini_says_where_a_nested_file_is_cut(run):
    text = "a line of twenty ch\n" * 4000
    load = run(gemini, {"s/GEMINI.md": "@AGENTS.md", "s/AGENTS.md": text}, reads=["s/x"])
    (piece,) = load.pieces

    assert piece.cut.line == piece.text.count("\n") + 1
    assert len(piece.text) + piece.cut.lost == len(text)


def test_gemini_blames_the_large_read_or_the_ignore_file(run):
    files = {"a/GEMINI.md": "a", "a/big": "x" * 99 + "\n", "b/GEMINI.md": "b", ".gitignore": "b/"}
    files["a/big"] *= 700

    assert skips(run(gemini, files, reads=["a/big", "b/x"])) == [
        ("a/GEMINI.md", "no-room", "a/big"),
        ("b/GEMINI.md", "setting", ".gitignore"),
    ]


def test_gemini_stops_imports_that_multiply_without_end(run):
    files = {f"f{number}.md": f"@f{number + 1}.md\n" * 100 for number in range(6)}

    assert len(run(gemini, {"GEMINI.md": "@f0.md", **files}).pieces) < 30_000


def test_copilot_lists_a_path_rule_until_a_read_matches(run):
    rule = ".github/instructions/a.instructions.md"
    files = {rule: '---\napplyTo: "src/**"\n---\nbody', "AGENTS.md": "a", "CLAUDE.md": "a"}
    repeat = ("CLAUDE.md", "repeat", "AGENTS.md")

    assert skips(run(copilot, files, reads=["x"])) == [repeat, (rule, "unmatched", None)]
    load = run(copilot, files, reads=["src/x"])
    assert skips(load) == [repeat]
    assert sent(load)[1:] == [(rule, "listing", None), (rule, "instructions", "src/x")]


def test_cursor_has_four_kinds_of_rule(run):
    heads = {
        "always.mdc": "alwaysApply: true\nglobs: none",
        "asked.mdc": "description: For migrations\nglobs:\nalwaysApply: false",
        "globs.mdc": "globs: docs/**,**/*.{ts,tsx}",
        "list.mdc": "globs:\n  - '**/*.ts'",
        "manual.mdc": "alwaysApply: false",
        "other.mdc": "globs: *.py",
        "plain.md": "alwaysApply: true",
        "quoted.mdc": 'globs: "**/*.ts"',
    }
    files = {f".cursor/rules/{name}": f"---\n{head}\n---\nbody" for name, head in heads.items()}
    load = run(cursor, files, reads=["src/a.ts", "b.ts"])

    assert sent(load) == [
        (".cursor/rules/always.mdc", "instructions", None),
        (".cursor/rules/asked.mdc", "listing", None),
        (".cursor/rules/globs.mdc", "instructions", "src/a.ts"),
    ]
    assert {skip.path.rpartition("/")[2]: skip.reason for skip in load.skips} == {
        "list.mdc": "setting",
        "manual.mdc": "setting",
        "other.mdc": "unmatched",
        "plain.md": "name",
        "quoted.mdc": "setting",
    }


def test_cursor_adds_a_nested_file_for_files_below_it(run):
    files = {"AGENTS.md": "a", "CLAUDE.md": "a", "s/AGENTS.md": "b", "t/AGENTS.md": "c"}

    assert sent(run(cursor, files, reads=["s/deep/x", "s/y"])) == [
        ("AGENTS.md", "instructions", None),
        ("CLAUDE.md", "instructions", None),
        ("s/AGENTS.md", "instructions", "s/deep/x"),
    ]


@pytest.mark.parametrize("loader", [*MEASURED, cursor])
def test_broken_files_do_not_stop_a_loader(run, loader):
    odd = "---\napplyTo: '[z-a],{,\\'\nglobs: {1..99999},[\nx: " + "[" * 9000 + "\n---\n@a\0b.md @/"
    files = {
        "AGENTS.md": Link("AGENTS.md"),
        "CLAUDE.md": odd,
        "GEMINI.md": odd,
        ".gitignore": "\\\n[z-a]\n!\n",
        ".agents/skills/loop": Link("."),
        ".agents/skills/bad/SKILL.md": odd,
        ".claude/rules/a.md": odd,
        ".cursor/rules/a.mdc": odd,
        ".gemini/settings.json": '{"context": {"fileName": [1, "", "/"]}, "skills": 1}',
        ".pi/settings.json": '{"skills": ["", "![", 1]}',
        "opencode.json": '{"instructions": ["", "/", "{1..99999}", "[z-a]", "**/[", 1]}',
        "s/x": b"\xff read",
    }

    assert "\ufffd read" in [piece.text for piece in run(loader, files, reads=["s/x"]).pieces]


@pytest.mark.parametrize(
    ("head", "keys"),
    [
        (
            'a: "x"\nb:\n  - "y"\n  - "z"\nc: two words\n',
            {"a": "x", "b": ["y", "z"], "c": "two words"},
        ),
        (
            "# note\na: [x, 'y']\nb: true\nc:\nd: no\n",
            {"a": ["x", "y"], "b": True, "c": None, "d": "no"},
        ),
        ("a: **/*.ts\n", None),
        ("a: x\na: y\n", None),
    ],
)
def test_front_matter_as_yaml(head, keys):
    assert yaml_head.parse(head) == keys
