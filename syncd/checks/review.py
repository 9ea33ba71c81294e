"""Runs every content check."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from syncd import wording
from syncd.checks import (
    contradiction,
    dead_command,
    dead_glob,
    dead_import,
    dead_path,
    emphasis,
    folder_tree,
    invisible_text,
    leak,
    private_file,
    repeated,
    should_be_hook,
    should_be_scoped,
    should_be_skill,
    too_long,
    vague,
)
from syncd.checks.lookup import Lookup
from syncd.checks.silencing import without_silenced
from syncd.checks.subject import Subject, written_texts
from syncd.delivery.survey import Survey
from syncd.layers.existing import Existing
from syncd.model.findings import CODES, Finding
from syncd.model.rule import Rule

CHECKS = {
    "secret": leak.check,
    "private-file": private_file.check,
    "invisible-text": invisible_text.check,
    "dead-glob": dead_glob.check,
    "dead-import": dead_import.check,
    "dead-path": dead_path.check,
    "dead-command": dead_command.check,
    "too-long": too_long.check,
    "repeated": repeated.check,
    "emphasis": emphasis.check,
    "folder-tree": folder_tree.check,
    "vague": vague.check,
    "contradiction": contradiction.check,
    "should-be-scoped": should_be_scoped.check,
    "should-be-skill": should_be_skill.check,
    "should-be-hook": should_be_hook.check,
}
# They judge a text by a project's files, and user-level rules are for any project.
_OF_A_PROJECT = (
    "dead-glob",
    "dead-import",
    "dead-path",
    "dead-command",
    "private-file",
    "should-be-scoped",
)
SHOWN = {"warning": 5, "note": 1}  # Findings of one code in one file. The last names the rest.


def with_content_findings(
    found: Iterable[Finding], existing: Existing, survey: Survey, rules: Sequence[Rule] = ()
) -> list[Finding]:
    """Return `found` and the content findings, without those that a comment switches off."""
    project = existing.project
    texts, files = written_texts(existing, rules), list(existing.files.values())
    subject = Subject(project, texts, Lookup(project), survey, files)
    codes = [code for code in CHECKS if existing.config.findings.get(code) != "off"]
    wanted = (
        CHECKS[code] for code in codes if not (existing.is_user_wide and code in _OF_A_PROJECT)
    )
    content = without_silenced(project, (finding for run in wanted for finding in run(subject)))
    found = without_silenced(project, found)
    known = {(each.code, each.path, each.line) for each in found if each.code == "private-file"}
    return [*found, *_folded(f for f in content if (f.code, f.path, f.line) not in known)]


def _folded(findings: Iterable[Finding]) -> Iterator[Finding]:
    groups = defaultdict(list)
    for finding in sorted(dict.fromkeys(findings), key=lambda each: each.line or 0):
        groups[finding.code, finding.path].append(finding)
    for (code, _), group in groups.items():
        most = SHOWN.get(CODES[code], len(group))
        if rest := dict.fromkeys(str(each.line) for each in group[most:]):
            more = f" (also at {'lines' if len(rest) > 1 else 'line'} {wording.listing(rest)})"
            group[most - 1] = group[most - 1]._replace(message=group[most - 1].message + more)
        yield from group[:most]
