"""What a plan hands to the writer."""

from dataclasses import dataclass

from syncd.files.tree import Content


@dataclass(frozen=True)
class Change:
    """One file, from what the plan saw to what it wants. None stands for no file."""

    path: str  # From the project's root.
    before: Content | None
    after: Content | None
    handwritten: bool = False  # `before` holds a person's text that may exist nowhere else.
    executable: bool = False  # For a new file. One that exists keeps its mode.
