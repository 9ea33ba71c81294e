"""`exposed`: git tracks personal text, or would add it."""

import os
from collections.abc import Collection, Iterator

from syncd.files import paths
from syncd.files.project import LOCAL, Project
from syncd.findings import Finding
from syncd.outputs.existing import Existing
from syncd.outputs.privacy import written_files
from syncd.personal.source import IGNORE_FILE


def tracked(existing: Existing) -> Iterator[Finding]:
    """An error while it can still be kept out of a commit. After that, it must not fail CI."""
    project = existing.project
    found = [LOCAL, *project.walk(LOCAL), *written_files(existing)]
    found = [path for path in found if path in project.listing.tracked and path != IGNORE_FILE]
    blobs = project.git.blobs([f"HEAD:./{path}" for path in found])
    for path, committed in zip(found, blobs, strict=True):
        outcome = "no agent gets it" if paths.is_within(path, LOCAL) else "syncd leaves it alone"
        message = f"git tracks this personal file, so {outcome}"
        now = project.content(path)
        if committed is None or (isinstance(now, bytes) and now.split() != committed.split()):
            yield Finding("exposed", path, message, f"Run `git rm --cached {path}`.")
        else:
            hint = f"Run `git rm --cached {path}`, and commit. Its text stays in the history."
            yield Finding("exposed", path, message, hint, ceiling="warning")


def barred(project: Project, files: Collection[str]) -> dict[str, tuple[str, str]]:
    """Those that the exclude file cannot keep from git, each with the cause and the cure."""
    asked = os.fsencode("".join(f"./{path}\0" for path in files))
    options = ("-z", "--stdin", "--no-index", "--verbose", "--non-matching")
    answer = project.git.run("check-ignore", *options, stdin=asked, fine=(0, 1)) if files else b""
    fields, found = iter(os.fsdecode(answer).split("\0")), {}
    for source, line, pattern, name in zip(fields, fields, fields, fields, strict=False):
        path = name.removeprefix("./")
        if path in project.listing.tracked:
            hint = f"Unless the team needs the file, run `git rm --cached {path}`."
            found[path] = "git tracks this file", hint
        elif pattern.startswith("!"):
            cause = f"`{pattern}` in line {line} of {source} makes git add this file"
            found[path] = cause, f"Below that line, add: {paths.name(path)}"
        elif not pattern and not project.git.in_repository:
            cause = "there is no repository whose exclude file could keep this file from git"
            found[path] = cause, "Run `git init`, or list the file in .gitignore."
    return found
