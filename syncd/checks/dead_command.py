"""`dead-command`: a package script, make target or just recipe is defined nowhere.

The agent runs it, fails, and then guesses how to build or test.
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache

from syncd.checks.context import BEFORE_COMMAND, claims, is_placeholder
from syncd.checks.lookup import Lookup
from syncd.checks.runners import ANYTHING, JUST, MAKE, SCRIPTS, Runner
from syncd.checks.subject import Subject, Text
from syncd.files import paths
from syncd.model.findings import Finding
from syncd.text.decoding import lenient

_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", "fish", "powershell", "pwsh")
_NAME = r"([A-Za-z][\w:.-]*(?<![:.-]))(?=\s|$)"
# Where a binary or a built-in command may be meant, only a name that no binary has counts.
_SCRIPT = r"(?=[\w-]+:|(?:dev|lint|typecheck|format)(?:\s|$))"
_FORMS = (
    (SCRIPTS, rf"(?:npm run(?:-script)?|pnpm run) {_NAME}"),
    (SCRIPTS, rf"(?:pnpm|yarn|bun)(?: run)? {_SCRIPT}{_NAME}"),
    (SCRIPTS, rf"(?:pnpm|yarn|yarn run|bun run) (?=(?:build|test)(?:\s|$)){_NAME}"),
    (SCRIPTS, r"npm (test)(?=\s|$)"),
    (MAKE, rf"make (?:-j ?\d* )?{_NAME}"),
    (JUST, rf"just {_NAME}"),
)
_PROGRAMS = ("npm ", "pnpm ", "yarn ", "bun ", "make ", "just ")
LONGEST_NAME = 80
MOST_GUESSES = 100_000  # Pairs of names that are compared to suggest one, in all.
_LEAD = re.compile(r"\s*(?:\$ )?(?:[A-Z_]+=\S* )*")
_NO_CALL = re.compile(
    r" (?:-[Cf]|--(?:prefix|cwd|dir|directory|file|justfile|if-present))\b"
    r"|^\w+ (?:sure|an?|the|it|this|that|use|do)\s"
)


def check(subject: Subject) -> Iterator[Finding]:
    lookup = subject.lookup
    definitions = cache(lambda runner: _defined(lookup, runner))
    guesses = 0
    for text in subject.instructions:
        for row, start, runner, call in _calls(lookup, text):
            name, folders = call[1], reversed(paths.lineage(start))
            candidates = (paths.join(folder, file) for folder in folders for file in runner.files)
            build_file = next((path for path in candidates if path in lookup.project.files), None)
            # "Run it in the package that you changed" is common, so any definition will do.
            readable, names, patterns = definitions(runner)
            if build_file not in readable or name in names:
                continue
            is_defined = any(fnmatchcase(name, pattern) for pattern in patterns)
            if is_defined or _is_built_in(lookup, runner, paths.parent(build_file or ""), name):
                continue
            if not is_placeholder(name) and claims(text, row, call[0], BEFORE_COMMAND):
                message = f"`{call[0]}` fails: {build_file} has no such {runner.noun}"
                guesses += len(names)
                may_guess = guesses <= MOST_GUESSES and len(name) <= LONGEST_NAME
                close = get_close_matches(name, names, 1, 0.75) if may_guess else []
                hint = f"Did you mean `{close[0]}`?" if close else "Correct it, or remove it."
                yield text.finding("dead-command", row, message, hint)


def _is_built_in(lookup: Lookup, runner: Runner, folder: str, name: str) -> bool:
    """Whether it runs without a definition: make builds `main` from main.c; npm has defaults."""
    if runner is MAKE:
        sources = (paths.join(folder, f"{name}.{ending}") for ending in ("c", "cc", "cpp"))
        return "." in name or lookup.has_ending(name) or any(map(lookup.has, sources))
    starts = name == "start" and lookup.has(paths.join(folder, "server.js"))
    return runner is SCRIPTS and (starts or name in ("env", "restart"))


def _calls(lookup: Lookup, text: Text) -> Iterator[tuple[int, str, Runner, re.Match[str]]]:
    """Yield each call of a runner, with its row and the folder that it runs in."""
    if "`" not in text.body and "~~~" not in text.body:
        return
    scripts = [[(row, span[1])] for row, span in text.spans] + [
        list(enumerate(text.rows[start + 1 : end], start + 1))
        for start, end, language in text.fences
        if language.lower() in _SHELLS
    ]
    for script in scripts:
        folder = text.folder
        for row, command in _commands(script):
            if command.startswith("cd "):
                folder = paths.resolve(folder, command[3:])
                if paths.escapes(folder) or not lookup.has(folder):
                    break  # The rest runs in another project.
            elif command.startswith(_PROGRAMS) and not _NO_CALL.search(command):
                calls = ((runner, re.match(form, command)) for runner, form in _FORMS)
                yield from [(row, folder, runner, call) for runner, call in calls if call][:1]


def _commands(script: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for row, line in script:
        for command in re.split(r"&&|;", line.partition("#")[0]):
            yield row, _LEAD.sub("", command, count=1).strip()


def _defined(lookup: Lookup, runner: Runner) -> tuple[set[str], set[str], set[str]]:
    """Return the runner's readable files, the names that they define, and the patterns in those."""
    project = lookup.project
    endings = [*(f"/{name}" for name in runner.files), *runner.parts]
    files = [*runner.files, *(path for ending in endings for path in lookup.ending(ending))]
    found = {p: runner.names(lenient(project.read(p) or b"")) for p in files if p in project.files}
    names = {name for each in found.values() for name in each or ()}
    readable = {path for path, each in found.items() if each is not None}
    return readable, names, {name for name in names if ANYTHING in name}
