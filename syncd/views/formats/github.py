"""Workflow commands, which GitHub Actions shows beside the lines that they name."""

from syncd.errors import SyncdError
from syncd.files import paths
from syncd.model.findings import Finding
from syncd.views import terminal

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(finding: Finding, prefix: str) -> str:
    """Return the finding's workflow command. `prefix` is the project's folder in its repository."""
    return _command(_LEVELS[finding.severity], f"syncd {finding.code}", finding, prefix)


def failure(error: SyncdError, prefix: str) -> str:
    return _command("error", "syncd", error, prefix)


def _command(level: str, title: str, about: Finding | SyncdError, prefix: str) -> str:
    has_place = isinstance(about, Finding) or about.path
    path = paths.resolve(prefix, about.path) if has_place else ""
    properties = {"title": title, "file": path, "line": str(about.line or "")}
    given = ",".join(f"{k}={v.translate(_IN_PROPERTY)}" for k, v in properties.items() if v)
    # The log shows only the message, so that names the place as well.
    lines = [
        f"{terminal.place(path, about.line)}: {about.message}" if has_place else about.message,
        about.diff if isinstance(about, Finding) else "",
        about.hint and f"Fix: {about.hint}",
    ]
    message = "\n".join(map(terminal.one_line, "\n".join(filter(None, lines)).split("\n")))
    return f"::{level} {given}::{message.translate(_IN_MESSAGE)}"
