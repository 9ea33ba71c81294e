"""A file for each rule that the shared files do not hold, the team's or personal."""

from collections.abc import Iterator

from syncd.model.layout import Agent, PersonalLayout, Rules
from syncd.model.output import Output
from syncd.model.personal import Personal
from syncd.text.front_matter import scalar

from . import RULES
from .globs import translate


class PersonalFiles(Personal):
    """Their names put them in the personal slot."""

    def outputs(self, layout: PersonalLayout) -> Iterator[Output]:
        return rule_files(layout, self.adapter)


def rule_files(layout: Rules, cursor: Agent) -> Iterator[Output]:
    for rule in layout.beyond_shared(cursor):
        path = f"{RULES}/{rule.file_name}.mdc"
        patterns = ",".join(each for glob in rule.scope for each in translate(glob))
        label = rule.when or rule.description
        if rule.when and rule.folder and not rule.paths:
            label += f" (in {rule.folder}/)"
        lines = [
            f"description: {scalar(label)}" if label else "",
            f"globs: {patterns}" if patterns else "",  # Quotes would become part of a pattern.
            f"alwaysApply: {str(rule.always and not rule.folder).lower()}",
        ]
        front = "\n".join(["---", *filter(None, lines), "---"])
        yield Output(path, (layout.block(rule, path),), front, named_by_rule=True)
