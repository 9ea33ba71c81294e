"""Rule files like the team's. Their names put them in the personal slot."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from syncd.agents.output import Output
from syncd.agents.personal import Personal
from syncd.findings import Finding

if TYPE_CHECKING:
    from syncd.personal.layout import PersonalLayout


class RuleFiles(Personal):
    def outputs(self, layout: "PersonalLayout") -> Iterable[Output | Finding]:
        return self.adapter.outputs(layout)
