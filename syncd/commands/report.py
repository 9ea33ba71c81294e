"""`syncd report`: one HTML page."""

import os
from pathlib import Path

from syncd.errors import Refusal, UsageError
from syncd.files import paths
from syncd.files.project import Project, find_repository, find_root
from syncd.views import terminal
from syncd.views.explaining.cost import Day
from syncd.views.reporting.page import SIGNATURE, page
from syncd.writing import settings_files, side_runs

DEFAULT_OUTPUT = "syncd-report.html"


def run(start: str, output: str | None, personal: bool, day: Day) -> int:
    if output == "-":
        terminal.raw(page(find_root(start), personal, day).html)
        return 0
    name = output or DEFAULT_OUTPUT
    target = Path(start, name)
    try:
        if _is_in_the_way(target, named=bool(output)) and not _is_report(target):
            hint = "Name another file with -o, or delete this one."
            raise Refusal("this file is not a report, so it is kept", hint, name)
        if personal and _git_would_add(paths.from_system(target)):
            hint = "Name a file outside the repository with -o, or have git ignore this one."
            raise Refusal("the report would hold personal text, and git would add it", hint, name)
        root = find_root(start)
        report = page(root, personal, day)
        written = [Path(paths.from_system(target))]
        with side_runs.recorded(root, "report", written, f"Delete {name} if you do not want it."):
            settings_files.overwrite(target, report.html.encode())
    except OSError as error:
        message = f"the report cannot be written: {error.strerror}"
        raise UsageError(message, "Name another file with -o.", name) from None
    terminal.say(f"Wrote {name}: {report.summary}.")
    return 0


def _is_in_the_way(file: Path, named: bool) -> bool:
    """Whether the report would replace a file by a slip, as with `-o AGENTS.md`."""
    if not named:
        return os.path.lexists(file)
    is_page = paths.from_system(file).lower().endswith((".html", ".htm"))
    return file.is_file() and file.stat().st_size > 0 and not is_page


def _is_report(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return SIGNATURE.encode() in stream.read(200)


def _git_would_add(path: str) -> bool:
    top = find_repository(paths.parent(path))
    return top is not None and not Project.open(top).ignored([paths.relative(path, top)])
