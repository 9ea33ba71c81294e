"""One shape for everything that syncd has to say about a project."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

Severity = Literal["error", "warning", "note"]
Level = Literal["error", "warning", "note", "off"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
CODES: dict[str, Severity] = {
    "stale": "error",
    "edited": "error",
    "missing": "error",
    "orphaned": "error",
    "hidden": "error",
    "truncated": "error",
    "secret": "error",
    "conflict-markers": "error",
    "unmanaged": "warning",
    "moved": "warning",
    "duplicated": "warning",
    "diverged": "warning",
    "undeliverable": "warning",
    "ignored-output": "warning",
    "bad-front-matter": "warning",
    "dead-glob": "warning",
    "dead-import": "warning",
    "partial-import": "warning",
    "dead-path": "warning",
    "dead-command": "warning",
    "too-long": "warning",
    "emphasis": "note",
}


@dataclass(frozen=True)
class Finding:
    code: str
    path: str  # From the project's root.
    message: str
    hint: str = ""
    line: int | None = None
    diff: str = ""
    ceiling: Severity = "error"  # Lowered where the fault is not the team's, or has no cure.
    level: Severity | None = None  # The config's choice for this code.
    blocks: bool = False  # Nothing is written while it stands, whatever the config says.
    lost: int = 0  # Bytes that an agent does not get, to put the worst finding first.

    @property
    def severity(self) -> Severity:
        return max(self.level or CODES[self.code], self.ceiling, key=SEVERITIES.index)


def graded(findings: Iterable[Finding], levels: Mapping[str, Level]) -> list[Finding]:
    """The findings at the config's levels, each once, worst first."""
    kept = []
    for finding in dict.fromkeys(findings):
        level = None if finding.blocks else levels.get(finding.code)
        if level != "off":
            kept.append(replace(finding, level=level) if level else finding)
    return sorted(kept, key=lambda f: (SEVERITIES.index(f.severity), f.path, f.line or 0))
