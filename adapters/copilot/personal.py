"""Ignored rule files, which follow the team's folder files."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from syncd.model.output import Output
from syncd.model.personal import Personal
from syncd.text.front_matter import compose

from . import PERSONAL, rule_file

if TYPE_CHECKING:
    from syncd.model.layout import PersonalLayout


class RuleFiles(Personal):
    def outputs(self, layout: "PersonalLayout") -> Iterator[Output]:
        rules = layout.own(self.adapter)
        yield from (rule_file(layout, rule) for rule in rules if rule.scope)
        if unscoped := [rule for rule in rules if not rule.scope]:
            yield layout.file(PERSONAL, unscoped)._replace(front=compose({"applyTo": "**"}))
