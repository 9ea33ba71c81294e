"""Random work on a project: every line ever typed survives, unless its author deleted it."""

import random
import re

import pytest

from syncd.files.project import Project
from syncd.storage.earlier import Earlier

OUTPUTS = ("AGENTS.md", "CLAUDE.md", "api/AGENTS.md", "api/CLAUDE.md", "AGENTS.override.md")
TYPED = re.compile(r"Typed line \d+\.")


class Team:
    def __init__(self, project, rng):
        self.project, self.rng = project, rng
        self.alive, self.count, self.paths = set(), 0, set()

    def line(self):
        self.count += 1
        self.alive.add(line := f"Typed line {self.count}.")
        return line

    def _change(self, path):
        lines = self.project.read(path).split("\n")
        typed = [n for n, line in enumerate(lines) if TYPED.fullmatch(line)]
        action = self.rng.choice(["insert", "append", "replace", "delete"]) if typed else "append"
        if action == "append":
            lines += [self.line(), ""]
        elif action == "insert":
            lines.insert(self.rng.choice(typed) + 1, self.line())
        else:
            at = self.rng.choice(typed)
            self.alive.discard(lines[at])
            lines[at : at + 1] = [self.line()] if action == "replace" else []
        self.project.write(path, "\n".join(lines))

    def edit_source(self):
        if rules := list(self.project.rules()):
            self._change(f".syncd/rules/{self.rng.choice(rules)}")

    def add_rule(self):
        keys = self.rng.choice([{}, {"folder": "api"}, {"paths": ["*.py"]}, {"agents": ["codex"]}])
        body = "\n\n".join(self.line() for _ in range(3))
        self.project.rule(f"rule-{self.count}", body, **keys)

    def delete_rule(self):
        if rules := self.project.rules():
            name = self.rng.choice(list(rules))
            self.alive -= set(TYPED.findall(rules[name]))
            self.project.remove(f".syncd/rules/{name}")

    def edit_output(self):
        scoped = [path for path in self.project.snapshot() if path.startswith(".claude/")]
        path = self.rng.choice([*OUTPUTS, *sorted(scoped)])
        if self.project.exists(path):
            self._change(path)
        else:
            self.project.write(path, self.line() + "\n")

    def command(self):
        arguments = self.rng.choice(
            [["render"]] * 3
            + [["adopt"]] * 3
            + [["undo"], ["undo"], ["render", "--force"]]
            + [["adopt", "--keep", "source"], ["adopt", "--keep", "output"]]
        )
        visible = self.in_files()
        assert self.project.run(*arguments).code in (0, 1)
        if arguments in (["render"], ["adopt"]):
            assert visible & self.alive <= self.in_files(), arguments

    def merge_branch(self):
        git = self.project.git
        self.project.commit()
        for branch in ("side", "main"):
            git("checkout", "--quiet", "-B", branch, "main")
            self.rng.choice([self.edit_source, self.add_rule, self.edit_output])()
            self.project.run("render")
            self.project.commit()
        git("merge", "side", check=False)
        for name, text in self.project.rules().items():  # The team keeps both sides.
            self.project.write(f".syncd/rules/{name}", re.sub(r"(?m)^[<=>]{7}.*\n", "", text))
        self.project.run("render")
        self.project.commit()

    def in_files(self):
        files = self.project.snapshot()
        self.paths |= files.keys()
        return set(TYPED.findall(b"\n".join(files.values()).decode()))

    def in_history(self):
        earlier = Earlier(Project.open(str(self.project.root)))
        versions = (each.data for path in self.paths for each in earlier.recorded(path))
        return set(TYPED.findall(b"\n".join(versions).decode()))


@pytest.mark.parametrize("seed", range(8))
def test_no_typed_line_is_lost(project, seed):
    team = Team(project, random.Random(seed))
    team.add_rule()
    project.ok("render")
    actions = [team.edit_source, team.add_rule, team.delete_rule, team.merge_branch]
    actions += [team.edit_output] * 3 + [team.command] * 5

    for _ in range(40):
        team.rng.choice(actions)()

        if unseen := team.alive - team.in_files():
            assert unseen <= team.in_history()
