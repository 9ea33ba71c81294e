"""What the daemon has to say about a project."""

from enum import StrEnum
from typing import NamedTuple

from syncd.views import terminal


class State(StrEnum):
    IN_SYNC = "in-sync"
    HELD = "held"  # Something stands that a person must decide.
    BROKEN = "broken"  # The project cannot be read or written.
    WAITING = "waiting"  # For git, or for the first plan.
    PAUSED = "paused"  # There is no source: it was ejected, or this branch has none.
    UNWATCHED = "unwatched"

    @property
    def label(self) -> str:
        return self.replace("-", " ")


class Problem(NamedTuple):
    code: str
    message: str
    hint: str = ""
    path: str = ""
    line: int | None = None

    def __str__(self) -> str:
        place = terminal.place(self.path, self.line)
        return f"{place}: {self.message}" if place else self.message


class Condition(NamedTuple):
    state: State
    problems: tuple[Problem, ...] = ()  # Worst first. A project in sync can have warnings.


def waiting(operation: str, hint: str) -> Condition:
    return Condition(State.WAITING, (Problem("git", f"{operation} is in progress", hint),))


def broken(problem: Problem) -> Condition:
    return Condition(State.BROKEN, (problem,))
