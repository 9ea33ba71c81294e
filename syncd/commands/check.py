"""`syncd check`: says what is wrong, and writes nothing."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from syncd import terminal
from syncd.errors import SyncdError
from syncd.files.project import SOURCE, Project, find_root, repository_prefix
from syncd.formats import github, json, text
from syncd.formats.remedy import remedy


def run(
    start: str,
    format: str = "text",
    strict: bool = False,
    agents: Sequence[str] | None = None,
    staged: bool = False,
    everything: bool = False,
) -> int:
    if staged:
        from syncd.files.staged import staged_project

        project = staged_project(start)
    else:
        root = find_root(start)
        project = Project.open(root, meanwhile=lambda: _load_ahead(root))
    from syncd.checks.verdict import verdict

    prefix = repository_prefix(project.root)
    try:
        judged = verdict(project, agents)
    except SyncdError as error:
        if format == "github" and error.path:
            print(github.failure(error, prefix))
        raise
    if not (project.git.in_repository or project.has_source or judged.existing.all_files):
        note = f"{project.root} is in no git repository, and holds no instruction files."
        print(terminal.inert(note), file=sys.stderr)
    findings = text.worst_first(judged.findings)
    fatal = ("error", "warning") if strict else ("error",)
    failing = [finding for finding in findings if finding.severity in fatal]
    if format == "json":
        terminal.raw(json.document(findings))
    elif format == "sarif":
        from syncd.formats import sarif

        terminal.raw(sarif.document(findings, prefix))
    else:
        if format == "github":
            print(*(github.annotation(f, prefix) for f in findings), text.total(findings), sep="\n")
        else:
            text.show(findings, everything)
        for line in remedy(failing, project.root, judged.rules, staged):
            terminal.say(line.replace("\n", "\\n"), "bold")
    return int(bool(failing))


def _load_ahead(root: str) -> None:
    """These imports take as long as git needs to list a large project, and hide that wait."""
    import_module("syncd.checks.verdict")
    if os.path.isdir(f"{root}/{SOURCE}"):
        import_module("jinja2")
