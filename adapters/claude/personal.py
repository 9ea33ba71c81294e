"""`CLAUDE.local.md` follows the team's files in each folder. Path rules are ordinary ones."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from syncd.agents.output import Output
from syncd.agents.personal import Personal
from syncd.files import paths
from syncd.text import markers

from . import PERSONAL, path_rule

if TYPE_CHECKING:
    from syncd.personal.layout import PersonalLayout


class LocalFiles(Personal):
    def outputs(self, layout: "PersonalLayout") -> Iterator[Output]:
        rules = layout.own(self.adapter)
        yield from (path_rule(layout, rule) for rule in rules if rule.paths)
        rules = [rule for rule in rules if not rule.paths]
        if _reads_main_checkout(layout):
            inherited = layout.local.inherited
            rules = [r for r in rules if r.folder or not r.always or r.path not in inherited]
        yield from layout.files(PERSONAL, rules)


def _reads_main_checkout(layout: "PersonalLayout") -> bool:
    """A worktree inside its main checkout gets that one's personal file as well as its own."""
    main = layout.local.main
    if not main or not paths.is_within(layout.project.root, main):
        return False
    return markers.occur_in(layout.machine.read(paths.join(main, PERSONAL)))
