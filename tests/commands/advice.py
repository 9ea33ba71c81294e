"""Takes syncd's advice as a user would: reads a hint, types its commands, and looks again."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tests.conftest import Project
from tests.layers.test_user import User

MOST_FURTHER = 2  # Commands that the first one may lead to.
_SHOWN = re.compile(r"(?ms)^(?:error|warning|note)(?:\[([\w-]+)\])?:? (.*?)$(?=.*?^  fix: (.*?)$)")
_REMEDY = re.compile(r"To mend (this|.+? that fail), (run|stage .*? run): (.*)")


class Scene(NamedTuple):
    name: str
    fault: str  # A code. For an error that has none, some of its words.
    steps: Sequence[Callable]  # Each takes the project.
    asked: str = "check"  # The command that gives the advice.
    first: Sequence[Callable] = ()  # What the hint asks for in words, before its commands.
    cwd: str = ""
    again: str = ""  # The command that shows the fault gone, if that is not the one asked.
    argument: str = ""  # For a command that the hint leaves the user to complete.


class Advice(NamedTuple):
    code: str
    about: str  # The path, or the whole first line of a refusal.
    hint: str


def ways(hint):
    """Gives the alternatives that a hint names, each as a list of commands."""
    found = []
    for words, command in re.findall(r"([^`]*)`([^`]+)`", hint):
        if command.startswith("--keep") and found:
            [base] = found.pop() if "with" in words else found[-1]
            found.append([f"{re.sub(' --keep [a-z]+', '', base)} {command}"])
        elif command.startswith(("syncd ", "git ")):
            if found and ", then" in words:
                found[-1].append(command)
            else:
                found.append([command])
    return found


def shown(text):
    return [Advice(*each) for each in _SHOWN.findall(text)]


class Reader:
    """One user in one scene."""

    def __init__(self, scene, project, home, spare):
        self.scene, self.project = scene, Project(project.root)
        self._copies = {project.root.parent: spare / "projects", home: spare / "home"}
        self.place = User(home.resolve()) if "--user" in scene.asked else self.project
        (project.root / scene.cwd).mkdir(exist_ok=True)
        for step in scene.steps:
            step(self.place)
        for folder, copy in self._copies.items():
            shutil.copytree(folder, copy, symlinks=True)

    def start_again(self):
        for folder, copy in self._copies.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder, symlinks=True)

    def type(self, line):
        """Runs a command in the scene's folder, with the arguments that bash makes of it."""
        os.chdir(self.project.root / self.scene.cwd)
        words = line.split()
        if not re.fullmatch(r"[\w ./-]+", line):
            split = subprocess.run(["bash", "-c", f"printf '%s\\0' {line}"], capture_output=True)
            assert split.returncode == 0, f"a shell cannot read: {line}"
            words = os.fsdecode(split.stdout).split("\0")[:-1]
        if words[0] == "syncd":
            return self.project.run(*words[1:], cwd=self.scene.cwd)
        done = subprocess.run(words, capture_output=True, text=True)
        assert done.returncode == 0, f"{shlex.join(words)} fails: {done.stderr}"
        if "check-ignore" in words:  # "... to find the line, and remove it."
            file, _, pattern = done.stdout.partition("\t")[0].split(":", 2)
            self.project.replace(file, f"{pattern}\n", "")
        return None

    def advice(self, asked):
        """Everything that a command has to say."""
        if not asked.startswith("check"):
            return shown(self.type(f"syncd {asked}").text)
        result = self.type(f"syncd {asked} --format json")
        if result.code == 2:
            return shown(result.err)
        return [Advice(f["code"], f["path"], f["hint"]) for f in json.loads(result.out)["findings"]]

    def about_the_fault(self, asked):
        fault = self.scene.fault
        return [a for a in self.advice(asked) if (a.code == fault if a.code else fault in a.about)]

    def follow(self, commands, is_mended, stages=False):
        """Types the commands, then those that they name in turn, until the fault is gone."""
        typed = []
        for _ in range(1 + MOST_FURTHER):
            said = ""
            for command in commands:
                result = self.type(f"{command} {self.scene.argument}")
                said = result.text if result else ""
                assert not result or result.code != 2, f"`{command}` is refused: {said}"
            typed.append(commands)
            if stages:
                self.project.git("add", "--all")
            if is_mended():
                return
            hints = [*shown(said), *self.about_the_fault(self.scene.asked)]
            further = [way for each in hints for way in ways(each.hint)]
            assert further, f"the fault stands after {typed}: {said}"
            commands = further[0]
            assert commands not in typed, f"the advice goes round: {[*typed, commands]}"
        raise AssertionError(f"the fault stands after {typed}")

    def take_each_way_of_the_hint(self):
        scene = self.scene
        given = self.about_the_fault(scene.asked)
        assert given, f"the scene does not show its fault: {self.advice(scene.asked)}"
        about, alternatives = given[0].about, ways(given[0].hint)
        assert alternatives or scene.first, f"the scene must take this advice: {given[0].hint}"

        def is_mended():
            if scene.again:
                return self.type(f"syncd {scene.again}").code == 0
            now = self.advice(scene.asked)
            is_broken = any(not each.code for each in now)  # Then nothing was judged.
            return not is_broken and (given[0].code, about) not in [each[:2] for each in now]

        for commands in alternatives or [[]]:
            self.start_again()
            for step in scene.first:
                step(self.place)
            self.follow(commands, is_mended, stages="--staged" in scene.asked)

    def take_the_last_line_of_check(self):
        asked = f"{self.scene.asked} --strict"
        self.start_again()
        last = self.type(f"syncd {asked}").out.rstrip("\n").rpartition("\n")[2]
        if not (remedy := _REMEDY.fullmatch(last)):
            return

        def failing():
            found = json.loads(self.type(f"syncd {asked} --format json").out)["findings"]
            return {(each["code"], each["path"]) for each in found if each["severity"] != "note"}

        before, (extent, verb, line) = failing(), remedy.groups()

        def is_mended():
            mended = before - failing()
            return mended == before if extent == "this" else bool(mended)

        self.follow(line.split(" && "), is_mended, stages=verb != "run")
