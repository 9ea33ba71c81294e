"""What a plan hands to the writer."""

from dataclasses import dataclass

from syncd.files.tree import Content


@dataclass(frozen=True)
class Change:
    """One file, from what the plan saw to what it wants. None stands for no file."""

    path: str  # From the project's root.
    before: Content | None
    after: Content | None
