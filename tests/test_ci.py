"""The action, and the recipes in docs/ci.md."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
RECIPES = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text())
WORKFLOWS = [recipe for recipe in RECIPES if "runs-on" in recipe]
SYNCD = Path(sys.executable).with_name("syncd")


def bash(project, script, **env):
    """As the runner starts a step."""
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    env = os.environ | env
    return subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)


def action(project, **inputs):
    """Runs the last step, with the syncd under test in place of the one that it would install."""
    step = ACTION["runs"]["steps"][-1]
    values = {f"inputs.{k}": inputs.get(k, v["default"]) for k, v in ACTION["inputs"].items()}
    values["steps.install.outputs.syncd"] = str(SYNCD)
    env = {name: values[expression.strip("${ }")] for name, expression in step["env"].items()}
    return bash(project, step["run"], GITHUB_STEP_SUMMARY=str(summary(project)), **env)


def summary(project):
    return project.root.with_name("summary.md")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_action_and_the_recipes(project):
    project.write("action.yml", (ROOT / "action.yml").read_text())
    for number, recipe in enumerate(WORKFLOWS):
        project.write(f".github/workflows/{number}.yml", recipe.replace("OWNER/syncd@REF", "./"))
    # actionlint reads only the metadata of an action, so its steps go into a workflow as well.
    inputs = {name: {**each, "type": "string"} for name, each in ACTION["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    project.write(".github/workflows/steps.yml", yaml.safe_dump(steps))

    done = bash(project, "actionlint -verbose")

    assert done.returncode == 0, done.stdout
    assert "0 errors in 4 files" in done.stderr


def test_a_teammate_turns_the_check_green_with_the_patch_in_the_summary(project):
    folder = "my $(app)"
    inner = type(project)(project.root / folder)
    inner.rule("style", "Use tabs:\n\n```\nlike this\n```")

    done = action(project, folder=folder, sarif="out.sarif")

    assert done.returncode == 1
    assert f"::error title=syncd missing,file={folder}/AGENTS.md::" in done.stdout
    assert json.loads(project.read("out.sarif"))["runs"][0]["results"]
    patch = re.search(r"(?s)\n````diff\n(.*\n)````\n", summary(project).read_text())
    project.write("fix.patch", patch[1])
    project.git("apply", "fix.patch")
    assert action(project, folder=folder).returncode == 0


def test_the_inputs_reach_check(project):
    project.write("AGENTS.md", "Use tabs.\n")
    project.write("CLAUDE.local.md", "Be brief.\n")

    assert action(project).returncode == 0
    assert action(project, strict="true").returncode == 1
    assert action(project, strict="true", agents="codex").returncode == 0
    assert action(project, command="eject").returncode == 2
    assert not summary(project).exists()


def test_the_recipe_renders_commits_and_pushes_once(project):
    project.rule("style", "Use tabs.")
    project.commit()
    project.git("config", "receive.denyCurrentBranch", "updateInstead")
    runner = project.clone()
    steps = next(yaml.safe_load(each) for each in WORKFLOWS if "git push" in each)
    _, render, commit, _ = steps["jobs"]["render"]["steps"]

    for _ in range(2):
        assert action(runner, **render["with"]).returncode == 0
        assert bash(runner, commit["run"], GITHUB_ACTOR="a", GITHUB_ACTOR_ID="1").returncode == 0

    project.ok("check")
    assert project.git("rev-list", "--count", "HEAD") == "2\n"
