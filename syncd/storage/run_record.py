"""What a run set out to do, and the file that holds it.

The file is a line of JSON for the summary, one for the steps, and then every content, uncompressed.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple, TypeVar

from syncd.files.bounds import is_allowed
from syncd.files.change import Change
from syncd.files.tree import Content, Link

VERSION = 1

T = TypeVar("T")
Wanted = Callable[[int, Change], bool]  # Asked with a step, and its change without the contents.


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


class Place(NamedTuple):
    """Where one step's contents are in the file."""

    change: Change  # Without them.
    start: int
    before: Any  # A length, a link's target, or None.
    after: Any


def write(record: Record, file: BinaryIO) -> None:
    """Write the contents one by one, since they may be large."""
    contents: list[bytes] = []

    def describe(content: Content | None) -> int | str | None:
        if isinstance(content, bytes):
            contents.append(content)
            return len(content)
        return content.target if content else None

    steps = [(c.path, describe(c.before), describe(c.after), c.handwritten) for c in record.changes]
    head = {"version": VERSION, **record.summary._asdict()}
    body: dict[str, Any] = {"steps": steps, "modes": record.modes, "restored": record.restored}
    if run_bits := {each.path: each.executable for each in record.changes if each.chmod}:
        body["run_bits"] = run_bits
    if generated := {each.path: each.held for each in record.changes if each.generated}:
        body["generated"] = generated
    file.write(f"{json.dumps(head)}\n{json.dumps(body)}\n".encode())
    file.writelines(contents)


def read_summary(file: BinaryIO) -> Summary:
    with _decoding():
        head = json.loads(file.readline())
        if head["version"] != VERSION:
            raise Unreadable
        command, undoes = _typed(head["command"], str), _typed(head["undoes"], str)
        return Summary(command, _typed(head["time"], int), _typed(head["size"], int), undoes)


def read(file: BinaryIO) -> Record:
    """Read the whole record. A content that several steps have is held once."""
    summary = read_summary(file)
    held: dict[Content | None, Content | None] = {}
    with _decoding():
        body = json.loads(file.readline())
        changes = []
        for _, change in _changes(file, body, lambda step, change: True):
            before, after = (held.setdefault(each, each) for each in (change.before, change.after))
            changes.append(change._replace(before=before, after=after))
        modes, restored = (
            {path: _typed(mode, int) & 0o3777 for path, mode in _typed(body[key], dict).items()}
            for key in ("modes", "restored")
        )
    return Record(summary, changes, modes, restored)


def read_changes(file: BinaryIO, wanted: Wanted) -> Iterator[tuple[int, Change]]:
    """Yield the wanted steps one at a time, and read no other content."""
    read_summary(file)
    with _decoding():
        yield from _changes(file, json.loads(file.readline()), wanted)


def read_places(file: BinaryIO) -> dict[str, Place]:
    read_summary(file)
    with _decoding():
        return {each.change.path: each for each in _places(file, json.loads(file.readline()))}


def read_at(file: BinaryIO, place: Place) -> Change:
    file.seek(place.start)
    before, after = _content(file, place.before), _content(file, place.after)
    return place.change._replace(before=before, after=after)


def _changes(file: BinaryIO, body: Any, wanted: Wanted) -> Iterator[tuple[int, Change]]:
    for step, place in enumerate(_places(file, body)):
        if wanted(step, place.change):
            yield step, read_at(file, place)


def _places(file: BinaryIO, body: Any) -> Iterator[Place]:
    """Yield the place of each step. `file` stands at the first content."""
    at, end = file.tell(), os.fstat(file.fileno()).st_size
    steps, run_bits = body["steps"], _typed(body.get("run_bits", {}), dict)
    generated = _typed(body.get("generated", {}), dict)
    for path, before, after, handwritten in steps:
        change = Change(_name(path), None, None, bool(handwritten))
        if path in run_bits:
            change = change._replace(executable=bool(run_bits[path]), chmod=True)
        if path in generated:
            change = change._replace(generated=True, held=tuple(generated[path]))
        start, at = at, at + _length(before) + _length(after)
        if at > end or not is_allowed(path):
            raise Unreadable
        yield Place(change, start, before, after)


def _length(description: Any) -> int:
    if description is None or isinstance(description, str):
        return 0
    if (length := _typed(description, int)) < 0:
        raise Unreadable
    return length


def _content(file: BinaryIO, description: Any) -> Content | None:
    if description is None:
        return None
    return Link(_name(description)) if isinstance(description, str) else file.read(description)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Unreadable from error


def _typed(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Unreadable
    return value


def _name(value: Any) -> str:
    if not value or b"\0" in os.fsencode(value):
        raise Unreadable
    return _typed(value, str)
