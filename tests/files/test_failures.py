"""A read that fails deletes nothing, and a hostile system or git gets words, not a traceback."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import Project
from tests.layers.personal.scene import personal
from tests.layers.test_user import User

SKILL = "---\nname: ship\ndescription: Ships a release.\n---\nShip it.\n"
SYNCD = [sys.executable, "-m", "syncd"]
WITHOUT_ROOTS_RIGHTS = [
    "setpriv",
    "--bounding-set=-dac_override,-dac_read_search",
    "--inh-caps=-all",
]


def unprivileged(folder, *arguments):
    prefix = [] if os.geteuid() else WITHOUT_ROOTS_RIGHTS
    return subprocess.run([*prefix, *SYNCD, *arguments], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("path", "command"),
    [
        (".syncd", "render"),
        (".syncd/rules", "render"),
        (".syncd/rules/api", "render"),
        (".syncd/rules/api", "eject"),
        (".syncd/local", "render"),
        (".syncd/local/deep", "render"),
        (".syncd/skills", "render"),
        (".syncd/skills/ship", "render"),
        (".syncd/skills/ship/docs", "render"),
        (".syncd/skills/ship/.gitignore", "render"),
        (".claude/skills/ship/docs", "adopt"),
        (".claude/skills/ship/docs/a.md", "adopt"),
    ],
)
@pytest.mark.parametrize("is_committed", [True, False])
def test_nothing_is_deleted_because_a_read_failed(project, path, command, is_committed):
    project.rule("api/a", "Never drop a table.")
    personal(project, "deep/me")
    for name, text in {"SKILL.md": SKILL, "docs/a.md": "A.", ".gitignore": ".env"}.items():
        project.write(f".syncd/skills/ship/{name}", text)
    project.ok("render")
    if is_committed:
        project.commit()
    before, mode = project.snapshot(), (project.root / path).stat().st_mode

    (project.root / path).chmod(0)
    done = unprivileged(project.root, command)
    (project.root / path).chmod(mode)

    assert done.returncode and "Traceback" not in done.stderr
    assert project.snapshot() == before


def test_an_unreadable_folder_of_user_rules_deletes_nothing(home):
    me = User(home.resolve())
    me.rule("deep/a", "Be brief.")
    me.ok("render")
    (home / ".config/syncd/rules/deep").chmod(0)

    done = unprivileged(home, "render", "--user")

    (home / ".config/syncd/rules/deep").chmod(0o755)
    assert done.returncode == 2 and "Be brief." in me.read(".claude/CLAUDE.md")


@pytest.mark.parametrize("command", ["check", "render", "explain", "status --format json"])
def test_a_deleted_working_folder_is_named(project, command):
    line = f"mkdir gone && cd gone && rmdir ../gone && exec {' '.join(SYNCD)} {command}"

    done = subprocess.run(line, shell=True, cwd=project.root, capture_output=True, text=True)

    assert done.returncode == 2 and "working folder has been deleted" in done.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["check", "check --format json", "explain", "report -o -"])
def test_a_result_that_cannot_be_printed_is_a_failure_in_words(project, command):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*SYNCD, *command.split()], cwd=project.root, stdout=full, stderr=subprocess.PIPE
        )

    assert done.returncode == 2 and done.stderr.startswith(b"error: ")
    assert done.stderr.count(b"\n") == 1


@pytest.mark.parametrize("top", ["", ".syncd/rules/", ".syncd/skills/ship/", ".claude/rules/"])
def test_a_file_past_the_limit_of_depth_is_refused(project, top):
    project.rule("a", "Use tabs.")
    project.write(".syncd/skills/ship/SKILL.md", SKILL)
    project.write(top + "a/" * 400 + "AGENTS.md", "Deep.\n")

    assert "150 folders" in project.run("render").err


def test_an_output_larger_than_any_rule_may_be_is_still_ours(project):
    project.config(agents=["claude"])
    for name in "ab":
        project.rule(name, f"{name * 2_200_000}")
    project.run("render")

    project.remove(".syncd/rules/b.md")
    project.rule("a", "Small.")

    project.ok("render")
    assert len(project.read("CLAUDE.md")) < 1000


@pytest.mark.parametrize("kind", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_pathspec_variables_change_nothing(project, monkeypatch, kind):
    project.write(".gitignore", "docs/api.md\n")
    project.rule("a", "See `docs/api.md`.")
    monkeypatch.setenv(f"GIT_{kind}_PATHSPECS", "1")

    project.ok("render")
    project.commit()
    project.ok("check", "--staged", "--strict")


def test_an_old_git_is_named_as_the_cause(project, tmp_path, monkeypatch):
    old = Project(tmp_path / "bin")
    old.write("git", '#!/bin/sh\n[ "$1" = --version ] && echo "git version 2.17.1" || exit 129\n')
    (old.root / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(old.root))

    assert "needs git 2.26 or newer, and this is 2.17" in project.run("check").err


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_adopt_merges_in_a_partial_clone_that_is_offline(project, lacking):
    for number in range(3):
        project.rule("a", f"Version {number}.\n\nMiddle.\n\nLast.")
        project.ok("render")
        project.commit()
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", f"--filter={lacking}", f"file://{project.root}", "../partial")
    clone = Project(project.root.with_name("partial"))
    shutil.rmtree(project.root)
    clone.replace(".syncd/rules/a.md", "Version", "Edition")
    clone.rule("new", "A new rule.")
    clone.replace("AGENTS.md", "Last.", "Final.")

    clone.ok("adopt")

    assert clone.read(".syncd/rules/a.md") == "Edition 2.\n\nMiddle.\n\nFinal.\n"


def test_where_git_ignores_modes_the_last_line_mends_a_scripts_copies(project, monkeypatch):
    project.git("config", "core.fileMode", "false")
    project.rule("a", "Use tabs.")
    project.write(".syncd/skills/ship/SKILL.md", SKILL)
    project.write(".syncd/skills/ship/run it.sh", "#!/bin/sh\n")
    project.git("add", "--chmod=+x", ".syncd/skills/ship/run it.sh")
    project.ok("render")
    project.git("add", "--all")
    monkeypatch.chdir(project.root)

    command = project.run("check", "--staged").out.splitlines()[-1].partition("run: ")[2]
    subprocess.run(command, shell=True, check=True)

    project.ok("check", "--staged")
