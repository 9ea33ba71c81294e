"""Rule files in a folder of ours. Git could not be kept from a `CLAUDE.local.md` for sure."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from syncd.files.project import PERSONAL_NAME
from syncd.model.output import Output
from syncd.model.personal import Personal
from syncd.text.front_matter import compose

from . import NOT_FOR_COPILOT, RULES, path_rule

if TYPE_CHECKING:
    from syncd.model.layout import PersonalLayout

_UNSCOPED = f"{RULES}/{PERSONAL_NAME}/personal.md"


class RuleFiles(Personal):
    def outputs(self, layout: "PersonalLayout") -> Iterator[Output]:
        rules = layout.own(self.adapter)
        yield from (path_rule(layout, rule) for rule in rules if rule.paths)
        for output in layout.files(_UNSCOPED, [rule for rule in rules if not rule.paths]):
            yield output._replace(front=compose(NOT_FOR_COPILOT))
