"""Expected failures. The command line prints them without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from syncd.fixes import AT_ROOT, Hint, Reader
from syncd.secrets import redact


class SyncdError(Exception):
    """Says where, what is wrong and what to do about it."""

    status = 2

    def __init__(self, message: str, hint: Hint = "", path: str = "", line: int | None = None):
        message = redact(message)  # It may quote the user's text.
        super().__init__(message)
        self.message, self.fix, self.path, self.line = message, hint, path, line
        self.reader = AT_ROOT

    @property
    def hint(self) -> str:
        return redact(self.reader.words(self.fix))


class UsageError(SyncdError):
    """The command cannot run as it was given."""


class InputError(SyncdError):
    """A file cannot be read as what it is meant to be."""


class Refusal(SyncdError):
    """The command is well formed, but carrying it out would do harm or is not possible now."""

    status = 1


@contextmanager
def worded_for(reader: Reader) -> Iterator[None]:
    """Have an error from the block spell its path and its commands for this reader."""
    try:
        yield
    except SyncdError as error:
        error.reader, error.path = reader, reader.shown(error.path)
        raise
