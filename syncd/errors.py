"""Expected failures. The command line prints them without a traceback."""

from syncd.secrets import redact


class SyncdError(Exception):
    """Says where, what is wrong and what to do about it."""

    status = 2

    def __init__(self, message: str, hint: str = "", path: str = "", line: int | None = None):
        message, hint = redact(message), redact(hint)  # They may quote the user's text.
        super().__init__(message)
        self.message, self.hint, self.path, self.line = message, hint, path, line


class UsageError(SyncdError):
    """The command cannot run as it was given."""


class InputError(SyncdError):
    """A file cannot be read as what it is meant to be."""


class Refusal(SyncdError):
    """The command is well formed, but carrying it out would do harm or is not possible now."""

    status = 1
