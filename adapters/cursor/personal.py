"""Rule files like the team's. Their names put them in the personal slot."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from syncd.model.findings import Finding
from syncd.model.output import Output
from syncd.model.personal import Personal

if TYPE_CHECKING:
    from syncd.artefacts.instructions.personal_layout import PersonalLayout


class RuleFiles(Personal):
    def outputs(self, layout: "PersonalLayout") -> Iterable[Output | Finding]:
        return self.adapter.outputs(layout)
