"""Findings for scripts, with paths from the project's root."""

import json
from collections.abc import Sequence

from syncd.findings import Finding

_FIELDS = ("code", "severity", "path", "line", "message", "hint")


def document(findings: Sequence[Finding]) -> str:
    rows = [{name: getattr(finding, name) for name in _FIELDS} for finding in findings]
    return json.dumps({"findings": rows}, indent=2) + "\n"
