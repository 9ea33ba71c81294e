"""`syncd check`: says what is wrong, and writes nothing."""

import json
from collections import Counter
from collections.abc import Sequence

from syncd import terminal, wording
from syncd.checks.verdict import verdict
from syncd.files.project import Project, find_root
from syncd.findings import SEVERITIES, Finding


def run(start: str, format: str, strict: bool, agents: Sequence[str] | None) -> int:
    findings = verdict(Project.open(find_root(start)), agents).findings
    if format == "json":
        terminal.raw(
            json.dumps({"findings": [_fields(each) for each in findings]}, indent=2) + "\n"
        )
    else:
        terminal.show_findings(findings)
        counts = Counter(finding.severity for finding in findings)
        total = wording.listing(wording.count(counts[s], s) for s in SEVERITIES if counts[s])
        terminal.say(f"{total}." if total else "No findings.", None if total else "good")
    failing = ("error", "warning") if strict else ("error",)
    return int(any(finding.severity in failing for finding in findings))


def _fields(finding: Finding) -> dict[str, object]:
    names = ("code", "severity", "path", "line", "message", "hint")
    return {name: getattr(finding, name) for name in names}
