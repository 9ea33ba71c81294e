"""What is known of a project before a turn of the daemon, and after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from syncd.daemon.cause import Baseline
from syncd.daemon.condition import Condition, Problem, State
from syncd.daemon.interest import Interest
from syncd.model.findings import Finding

_URGENT = ("hidden", "truncated", "unmanaged", "edited")  # Worth a word even as warnings.
_MOST_PROBLEMS = 20


@dataclass
class Step:
    """What is known before a turn, and after it."""

    root: str
    interest: Interest = field(default_factory=Interest)
    baseline: Baseline = field(default_factory=Baseline)
    condition: Condition | None = None  # None if git got in between, and the turn must be redone.
    done: list[str] = field(default_factory=list)  # For the log.
    notices: list[str] = field(default_factory=list)  # From the writer, for a person.
    retry: bool = False  # The failure may pass with no file changing.


def condition_of(findings: Sequence[Finding], *first: Problem) -> Condition:
    errors = [each for each in findings if each.severity == "error" or each.blocks]
    urgent = [each for each in findings if each.severity == "warning" and each.code in _URGENT]
    problems = (Problem(f.code, f.message, f.hint, f.path, f.line) for f in (*errors, *urgent))
    shown = tuple(dict.fromkeys([*first, *problems]))[:_MOST_PROBLEMS]
    return Condition(State.HELD if errors or first else State.IN_SYNC, shown)
