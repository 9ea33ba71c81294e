"""Random work in every scope: no typed text is lost, and `git add -A` stages nothing private.

Each typed line is unique and says what it is: Team, Personal, User or Secret. The walker finds
files by the lines in them, so it does not depend on where syncd puts its outputs or its copies.
`SYNCD_WALKS=300` takes more walks.
"""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

TYPED = re.compile(r"(?:Team|Personal|User|Secret) line \d+\.")
REFUSED = re.compile(r"nothing was (written|changed)", re.IGNORECASE)
AGENTS = ("claude", "codex", "cursor", "copilot", "gemini", "opencode", "pi")
IGNORE_LINES = (
    *(".env", "*.log", ".claude/", "CLAUDE.local.md", ".codex/"),
    *("!*", "!*.md", "!.env", "!CLAUDE.local.md", "!GEMINI*", "!*.toml", "!local/", "!.state/"),
    *("!.claude/**", "!.codex/**", "!.cursor/**", "!.github/**", "!.opencode/**", "!.pi/**"),
)
PROJECT_COMMANDS = (
    *["render"] * 6,
    *["adopt", "undo", "render --force"] * 2,
    *(
        "adopt --keep source",
        "adopt --keep output",
        "init",
        "init --split",
        "eject",
        "hook install",
    ),
)
USER_COMMANDS = ("init", "render", "render", "render --force", "adopt", "adopt", "undo", "eject")
ACTIONS = {
    "run_command": 12,
    "run_user_command": 3,
    "edit_source": 3,
    "edit_output": 5,
    "add_rule": 2,
    "add_personal_rule": 2,
    "add_user_rule": 1,
    "add_handwritten_file": 1,
    "add_skill": 1,
    "add_to_skill": 2,
    "delete_from_source": 2,
    "rename_rule_or_skill": 1,
    "rename_folder": 1,
    "change_agents": 1,
    "change_ignore_file": 1,
    "commit": 1,
    "pull": 2,
    "clean": 1,
}


def files_in(folder, without=()):
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in (".git", *without)]
        found += [Path(parent, name) for name in names]
    return sorted(file for file in found if file.is_file())


def lines_in(files):
    texts = (file.read_bytes().decode(errors="replace") for file in files)
    return {line for text in texts for line in TYPED.findall(text)}


def of_kind(lines, *kinds):
    return {line for line in lines if line.startswith(kinds)}


class Walker:
    """A user with a project, a home folder and a teammate. `ACTIONS` names what they do."""

    def __init__(self, project, home, seed):
        self.project, self.root, self.home = project, project.root, home
        self.rng = random.Random(seed)
        self.log = []
        self.count = 0
        self.alive = set()  # Typed, and not deleted by the user.
        self.seen = set()  # In a personal rule when a command wrote.
        self.committed = set()
        self.folders = ["api", "web"]

        for folder in self.folders:
            project.write(f"{folder}/app.py", "pass\n")
        project.write("AGENTS.md", self.type("Team") + "\n")
        project.write(home / ".claude/CLAUDE.md", self.type("User") + "\n")
        project.ok("init", "--agents", ",".join(self.some_agents()))
        project.ok("init", "--user", "--agents", "claude,codex,gemini")
        self.add_rule()
        self.add_personal_rule()
        self.add_skill()
        self.run("render")
        self.commit()
        self.teammate = project.clone()

    def step(self, action, seed):
        """Does one thing and checks both promises. With its own seed, a walk can be shortened."""
        self.rng = random.Random(seed)
        getattr(self, action)()
        if not action.startswith("run_"):
            self.delete_what_the_user_exposed()
        story = "\n".join(["after these steps:", *self.log])
        exposed = [self.name(file) for file in self.exposed()]
        assert not exposed, f"git would stage {exposed} {story}"
        lost = self.lost()
        assert not lost, f"lost {sorted(lost)} {story}"

    # The two promises.

    def lost(self):
        places = (self.root, self.home, *self.root.glob(".git/syncd*"))
        on_disk = lines_in(file for place in places for file in files_in(place))
        missing = self.alive - self.committed - on_disk
        if missing:
            self.committed = set(TYPED.findall(self.project.git("log", "--all", "--patch", "-m")))
        return missing - self.committed

    def exposed(self):
        """The files with private text that `git add -A` would stage."""
        listed = self.project.git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        files = (self.root / path for path in sorted(set(listed.split("\0"))))
        return [
            file
            for file in files
            if file.is_file()
            and not file.is_symlink()
            and of_kind(lines_in([file]), "Personal", "User", "Secret")
        ]

    def delete_what_the_user_exposed(self):
        """syncd does not answer for these: a secret, or a personal rule that it never saw."""
        for file in self.exposed():
            is_new_rule = self.is_source(file) and not lines_in([file]) & self.seen
            if file.name == ".env" or is_new_rule:
                self.delete(file)

    # Commands.

    def run_command(self):
        has_source = self.project.exists(".syncd/config.toml")
        self.run(
            self.rng.choice(
                PROJECT_COMMANDS if has_source else ("init", "init --split", "undo", "render")
            )
        )

    def run_user_command(self):
        self.run(f"{self.rng.choice(USER_COMMANDS)} --user")

    def run(self, command):
        personal = lines_in(files_in(self.root / ".syncd/local"))
        result = self.project.run(*command.split())
        self.log.append(f"syncd {command}: exit {result.code}")
        assert result.code in (0, 1, 2) and "Traceback" not in result.err, result.text
        renders = command.startswith(("init", "render", "adopt")) and "--user" not in command
        if renders and result.code != 2 and not REFUSED.search(result.err):
            self.seen |= personal

    # Edits.

    def edit_source(self):
        self.edit([file for file in self.typed_files() if self.is_source(file)])

    def edit_output(self):
        self.edit([file for file in self.typed_files() if not self.is_source(file)])

    def edit(self, files):
        """Picks a kind of text first, so that the scope with most files does not get all edits."""
        kind = self.rng.choice(["Team", "Team", "Personal", "Personal", "User"])
        files = [file for file in files if of_kind(lines_in([file]), kind)]
        if not files:
            return
        file = self.rng.choice(files)
        lines = file.read_text().split("\n")
        typed = [n for n, line in enumerate(lines) if TYPED.fullmatch(line)]
        if not typed:
            return
        at = self.rng.choice(typed)
        how = self.rng.choice(["insert", "append", "replace", "delete"])
        if how in ("replace", "delete"):
            self.alive.discard(lines.pop(at))
        if how == "append" and file.suffix != ".toml":
            lines += [self.type(kind), ""]
        elif how != "delete":
            lines.insert(at, self.type(kind))
        self.write(file, "\n".join(lines), how)

    def add_rule(self):
        self.write_rule(self.root / ".syncd/rules", "Team", self.some_scope())

    def add_personal_rule(self):
        self.write_rule(self.root / ".syncd/local", "Personal", self.some_scope())

    def add_user_rule(self):
        keys = self.rng.choice(["", "paths: ['**/*.py']", "agents: [codex]"])
        self.write_rule(self.home / ".config/syncd/rules", "User", keys)

    def write_rule(self, folder, kind, keys):
        head = f"---\n{keys}\n---\n" if keys else ""
        body = f"{self.type(kind)}\n\n{self.type(kind)}\n"
        self.write(folder / f"rule-{self.count}.md", head + body, f"add ({keys})")

    def add_handwritten_file(self):
        name = self.rng.choice(["AGENTS.md", "CLAUDE.md", "AGENTS.override.md"])
        file, kind = self.rng.choice(
            [
                (self.root / self.rng.choice(["", *self.folders]) / name, "Team"),
                (self.home / self.rng.choice([".codex", ".claude/rules"]) / name, "User"),
            ]
        )
        self.alive -= lines_in([file] if file.is_file() else [])
        self.write(file, self.type(kind) + "\n", "overwrite")

    def add_skill(self):
        text = self.type("Team")
        name = f"skill-{self.count}"
        folder = self.root / ".syncd/skills" / name
        self.write(folder / "SKILL.md", f"---\nname: {name}\ndescription: Helps.\n---\n{text}\n")
        self.write(folder / ".gitignore", ".env\n")

    def add_to_skill(self):
        """Puts a page or a secret in a skill, or in a copy of one."""
        skills = [file.parent for file in self.work_tree() if file.name == "SKILL.md"]
        name, kind = self.rng.choice([(".env", "Secret"), (".env", "Secret"), ("notes.md", "Team")])
        if skills and not (file := self.rng.choice(skills) / name).exists():
            self.write(file, self.type(kind) + "\n")

    def delete_from_source(self):
        files = [file for file in self.typed_files() if self.is_source(file)]
        if files:
            file = self.rng.choice(files)
            self.delete(file.parent if file.name == "SKILL.md" else file)

    def rename_rule_or_skill(self):
        files = [file for file in self.typed_files() if self.is_source(file)]
        if files:
            file = self.rng.choice(files)
            old = file.parent if "skills" in file.parts else file
            self.move(old, old.with_stem(f"{old.stem}-renamed"))

    def rename_folder(self):
        old = self.folders.pop(self.rng.randrange(len(self.folders)))
        self.folders.append(new := f"{old}x")
        if self.project.exists(old):
            self.move(self.root / old, self.root / new)
        if self.rng.random() < 0.8:  # The rules usually follow.
            for file in filter(self.is_source, self.typed_files()):
                if f"folder: {old}\n" in (text := file.read_text()):
                    self.write(file, text.replace(f"folder: {old}\n", f"folder: {new}\n"), "follow")

    def change_agents(self):
        if self.project.exists(".syncd/config.toml"):
            agents, twin = self.some_agents(), self.rng.choice(["copy", "copy", "link"])
            self.project.config(f'twin = "{twin}"', agents=agents)
            self.log.append(f"enable {agents}, twin = {twin}")

    # Git.

    def change_ignore_file(self, checkout=None):
        """Changes or removes an ignore file that is the team's."""
        checkout = checkout or self.project
        shared = checkout.git("ls-files", "--", "*.gitignore").split()
        path = self.rng.choice(
            [".gitignore", f"{self.rng.choice(self.folders)}/.gitignore"] * 2 + shared
        )
        file = checkout.root / path
        if file.exists() and self.rng.random() < 0.4:
            self.delete(file)
        elif file.parent.exists():
            line = self.rng.choice(IGNORE_LINES)
            old = file.read_text() if file.exists() else ""
            self.write(file, f"{old}{line}\n", f"put `{line}` in")

    def commit(self):
        self.log.append("git add -A; git commit")
        self.project.git("add", "--all")
        self.project.git("commit", "--no-verify", "--allow-empty", "--message", "Change")

    def pull(self):
        """The teammate starts from our last commit, and changes ignore files and a rule."""
        self.commit()
        teammate = self.teammate
        teammate.git("fetch")
        teammate.git("reset", "--hard", "origin/main")
        teammate.git("clean", "-fdx")
        self.change_ignore_file(teammate)
        if teammate.exists(".syncd/config.toml") and self.rng.random() < 0.5:
            self.write_rule(teammate.root / ".syncd/rules", "Team", self.some_scope())
            teammate.run("render")
        teammate.commit()
        self.log.append("git pull")
        self.project.git("pull", "--ff-only", str(teammate.root), "main")

    def clean(self):
        """The user deletes these files, but not the history or a personal rule that syncd saw."""
        flags = self.rng.choice(["-fd", "-fdx", "-fdX"])
        self.log.append(f"git clean {flags}")
        before = {file: lines_in([file]) for file in self.work_tree()}
        self.project.git("clean", flags)
        lost = self.lost()
        for file, lines in before.items():
            if not file.exists():
                deleted = lines if self.is_source(file) else lines & lost
                self.alive -= deleted - self.seen

    # Helpers.

    def type(self, kind):
        self.count += 1
        self.alive.add(line := f"{kind} line {self.count}.")
        return line

    def some_agents(self):
        return ["claude", *self.rng.sample(AGENTS[1:], self.rng.choice([1, 2, 6]))]

    def some_scope(self):
        folder = f"folder: {self.rng.choice(self.folders)}"
        return self.rng.choice(["", folder, folder, "paths: ['**/*.py']", "when: testing"])

    def work_tree(self):
        return files_in(self.root, without=[".state"])

    def typed_files(self):
        files = self.work_tree() + files_in(self.home, without=[".local", "Library"])
        return [file for file in files if lines_in([file])]

    def is_source(self, file):
        sources = (".syncd/rules/", ".syncd/local/", ".syncd/skills/", "~/.config/syncd/")
        return self.name(file).startswith(sources)

    def name(self, file):
        if file.is_relative_to(self.home):
            return f"~/{file.relative_to(self.home)}"
        return os.path.relpath(file, self.root)

    def write(self, file, text, verb="write"):
        self.log.append(f"{verb} {self.name(file)}")
        self.project.write(file, text)

    def move(self, old, new):
        if not new.exists():
            self.log.append(f"mv {self.name(old)} {self.name(new)}")
            old.rename(new)

    def delete(self, path):
        self.log.append(f"rm -r {self.name(path)}")
        if path.is_dir():
            self.alive -= lines_in(files_in(path))
            shutil.rmtree(path)
        else:
            self.alive -= lines_in([path])
            path.unlink()


def steps(seed, count=50):
    rng = random.Random(seed)
    actions = rng.choices(list(ACTIONS), list(ACTIONS.values()), k=count)
    return [(action, rng.getrandbits(32)) for action in actions]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNCD_WALKS", 12))))
def test_nothing_is_lost_and_nothing_private_is_staged(project, home, seed):
    walker = Walker(project, home, seed)
    for action, step_seed in steps(seed):
        walker.step(action, step_seed)
