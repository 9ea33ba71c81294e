"""The patch that mends a failed check, as a CI job's log shows it."""

import os
from collections.abc import Sequence

from syncd.files.change import Change
from syncd.files.project import Project, repository_prefix
from syncd.layers.privacy import is_personal
from syncd.secrets import REDACTED
from syncd.text import diffs

MOST_LINES = 500


def for_a_log(project: Project, changes: Sequence[Change], lead_in: str) -> str:
    """Return the patch of the team's files under a heading. Empty if a log cannot carry it."""
    prefix = repository_prefix(project.root)
    ignored = project.ignored(change.path for change in changes)
    changes = [each for each in changes if each.alters]
    shared = (each for each in changes if each.path not in ignored and not is_personal(each))
    patch = "".join(diffs.patch(each, prefix and f"{prefix}/") for each in shared)
    is_plain = all(line.replace("\t", " ").isprintable() for line in patch.split("\n"))
    if not patch or not is_plain or REDACTED in patch or patch.count("\n") > MOST_LINES:
        return ""
    if os.environ.get("GITHUB_ACTIONS"):  # Its runner obeys lines that look like its commands.
        token = os.urandom(16).hex()
        patch = f"::stop-commands::{token}\n{patch}::{token}::\n"
    return f"{lead_in}, give this patch to `git apply`:\n{patch}"
