"""Printing that reads well in a terminal and in a log, and in which users' text stays text."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from syncd.errors import SyncdError
from syncd.findings import Finding

_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36", "good": "32", "bold": "1"}
_STYLES |= {"dim": "2", "+": "32", "-": "31"}
# Escape sequences and direction overrides could rewrite what the reader sees.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
LONG_WORK = 300  # Steps from which a person would start to wonder.


def inert(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def paint(text: str, style: str | None, stream: TextIO | None = None) -> str:
    """`text` made inert, and coloured if the stream is a terminal that wants colour."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if style not in _STYLES or plain or not (stream or sys.stdout).isatty():
        return inert(text)
    return f"\033[{_STYLES[style]}m{inert(text)}\033[0m"


def say(text: str = "", style: str | None = None) -> None:
    print(paint(text, style))


def raw(text: str) -> None:
    """Exact text for another program to read, such as JSON or a patch."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "surrogateescape"))
    sys.stdout.buffer.flush()


def place(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path


def show_findings(findings: Sequence[Finding], stream: TextIO | None = None) -> None:
    """A fix that a row of findings share is given once, after the last."""
    for finding, following in zip(findings, [*findings[1:], None], strict=False):
        label = paint(f"{finding.severity}[{finding.code}]", finding.severity, stream)
        where = paint(place(finding.path, finding.line), "bold", stream)
        print(f"{label} {where}: {inert(finding.message)}", file=stream)
        for line in finding.diff.splitlines():
            print("    " + paint(line, line[:1], stream), file=stream)
        if finding.hint and not (following and following.hint == finding.hint):
            print("  " + paint(f"fix: {finding.hint}", "dim", stream), file=stream)


def show_error(error: SyncdError) -> None:
    sys.stdout.flush()
    where = f"{place(error.path, error.line)}: " if error.path else ""
    print(paint("error:", "error", sys.stderr), inert(where + error.message), file=sys.stderr)
    if error.hint:
        print(inert(f"  fix: {error.hint}"), file=sys.stderr)


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Around a whole command. Only a bug gets a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        yield
    except SyncdError as error:
        show_error(error)
        sys.exit(error.status)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As when piped to `head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each step: a bar on a terminal, one line in a log."""
    if total < LONG_WORK or not sys.stderr.isatty():
        if total >= LONG_WORK:
            print(f"{label}...", file=sys.stderr, flush=True)
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)
