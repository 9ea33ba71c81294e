"""Hands the user's changes to the one writer, by their real paths."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from syncd.errors import SyncdError
from syncd.files import paths
from syncd.files.change import Change
from syncd.layers.folders import writer_root
from syncd.layers.home import Home, open_home
from syncd.views.telling import Teller
from syncd.writing.failures import refusing
from syncd.writing.writer import Writer, writing


@contextmanager
def told() -> Iterator[None]:
    try:
        yield
    except SyncdError as error:
        raise Teller(open_home()).error(error) from None


@contextmanager
def user_writer(recover: bool = True) -> Iterator[Writer]:
    root = writer_root()
    with refusing(root.lock):
        os.makedirs(root.lock, 0o700, exist_ok=True)
    with writing(root, recover) as writer:
        yield writer


def on_disk(home: Home, changes: Sequence[Change]) -> list[Change]:
    return [each._replace(path=paths.relative(home.absolute(each.path), "/")) for each in changes]
