"""The changes that would bring every output in line with the source."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from syncd.artefacts.instructions.layout import Layout
from syncd.files.change import Change
from syncd.model.findings import Finding
from syncd.model.output import Output

if TYPE_CHECKING:
    from syncd.artefacts.skills.copy import Copy


@dataclass
class Plan:
    layout: Layout
    outputs: dict[str, Output] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    mended: list[Finding] = field(default_factory=list)  # Drift that the changes put right.
    discarded: list[Finding] = field(default_factory=list)  # Edits that they overwrite.
    standing: list[Finding] = field(default_factory=list)  # What is still so afterwards.
    plain: set[str] = field(default_factory=set)  # Outputs that will hold only what we render.
    ignored: set[str] = field(default_factory=set)
    reformatted: bool = False
    skills: list["Copy"] = field(default_factory=list)
    personal: "Plan | None" = None  # The part of all this that is for personal outputs.
