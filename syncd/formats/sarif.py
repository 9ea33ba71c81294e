"""SARIF 2.1.0, for code scanning and for editors."""

import json
import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from urllib.parse import quote

from syncd.files import paths
from syncd.findings import CODES, SUMMARIES, Finding

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def document(findings: Sequence[Finding], prefix: str) -> str:
    """`prefix` is the project's folder in its repository."""
    driver = {"name": "syncd", "version": version("syncd"), "rules": [*map(_rule, CODES)]}
    run = {"tool": {"driver": driver}, "results": [_result(each, prefix) for each in findings]}
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(code: str) -> dict[str, object]:
    summary = {"text": SUMMARIES[code]}
    return {
        "id": code,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": {"text": f"See `{code}` in syncd's docs/findings.md for the reason and the fix."},
        "defaultConfiguration": {"level": CODES[code]},
    }


def _result(finding: Finding, prefix: str) -> dict[str, object]:
    uri = quote(os.fsencode(paths.resolve(prefix, finding.path)))
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line or 1},  # Code scanning wants a line for every result.
    }
    text = "\n".join(filter(None, [finding.message, finding.hint]))
    return {
        "ruleId": finding.code,
        "ruleIndex": list(CODES).index(finding.code),
        "level": finding.severity,
        "message": {"text": _literal(text)},
        "locations": [{"physicalLocation": place}],
    }


def _literal(text: str) -> str:
    """A viewer takes `[text](target)` in a message for a link, and `{0}` for a placeholder."""
    unlinked = re.sub(r"\[([^\[\]]*)\](?=\()", r"\\[\1\\]", text)
    return unlinked.replace("{", "{{").replace("}", "}}")
