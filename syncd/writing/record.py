"""What a run set out to do, and the file that holds it.

The file is a line of JSON for the summary, one for the steps, and then every content, uncompressed.
"""

import json
import os
from io import BytesIO
from typing import Any, NamedTuple, TypeVar

from syncd.files.change import Change
from syncd.files.tree import Content, Link
from syncd.writing.bounds import is_allowed

VERSION = 1

T = TypeVar("T")


class Unreadable(Exception):
    """The record is damaged, or in a format that this release does not know."""


class Summary(NamedTuple):
    command: str
    time: int
    size: int  # About what the run takes on disk.
    undoes: str  # The name of the run that this one reverses, if any.


class Record(NamedTuple):
    summary: Summary
    changes: list[Change]
    modes: dict[str, int]  # Of the files and folders on the changes' paths, before the run.
    restored: dict[str, int]  # For an undo: the `modes` of the run that it reverses.


def encode(record: Record) -> bytes:
    contents: list[bytes] = []

    def describe(content: Content | None) -> int | str | None:
        if isinstance(content, bytes):
            contents.append(content)
            return len(content)
        return content.target if content else None

    steps = [(c.path, describe(c.before), describe(c.after), c.handwritten) for c in record.changes]
    head = {"version": VERSION, **record.summary._asdict()}
    body = {"steps": steps, "modes": record.modes, "restored": record.restored}
    if run_bits := {each.path: each.executable for each in record.changes if each.chmod}:
        body["run_bits"] = run_bits
    return b"".join([f"{json.dumps(head)}\n{json.dumps(body)}\n".encode(), *contents])


def decode_summary(line: bytes) -> Summary:
    try:
        head = json.loads(line)
        if head["version"] != VERSION:
            raise Unreadable
        command, undoes = _typed(head["command"], str), _typed(head["undoes"], str)
        return Summary(command, _typed(head["time"], int), _typed(head["size"], int), undoes)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise Unreadable from error


def decode(data: bytes) -> Record:
    stream = BytesIO(data)

    def content(description: Any) -> Content | None:
        if description is None:
            return None
        if isinstance(description, str):
            return Link(_name(description))
        if len(found := stream.read(description)) != description:
            raise Unreadable
        return found

    summary = decode_summary(stream.readline())
    try:
        body = json.loads(stream.readline())
        changes = [
            Change(_name(path), content(before), content(after), bool(handwritten))
            for path, before, after, handwritten in body["steps"]
        ]
        bits = _typed(body.get("run_bits", {}), dict)
        changes = [
            c._replace(executable=bool(bits[c.path]), chmod=True) if c.path in bits else c
            for c in changes
        ]
        modes, restored = (
            {path: _typed(mode, int) & 0o3777 for path, mode in _typed(body[key], dict).items()}
            for key in ("modes", "restored")
        )
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Unreadable from error
    if not all(is_allowed(change.path) for change in changes):
        raise Unreadable
    return Record(summary, changes, modes, restored)


def _typed(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Unreadable
    return value


def _name(value: Any) -> str:
    if not value or b"\0" in os.fsencode(value):
        raise Unreadable
    return _typed(value, str)
