"""What the hook would send in a session, for `explain` and `report`."""

import marshal
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from syncd.files import paths
from syncd.files.tree import Tree
from syncd.model.adapter import Adapter
from syncd.model.loading import Load, Session
from syncd.model.rule import Rule
from syncd.owed.catalogue import Catalogue, Entry
from syncd.owed.gathering import entries_for, home_of
from syncd.owed.ledger import Ledger
from syncd.owed.meant import Meant
from syncd.owed.native import Native
from syncd.owed.remainder import keys


class Sent(NamedTuple):
    path: str  # Absolute.
    text: str  # Empty for a pointer to what is past the budget.
    trigger: str | None  # The read that brings it; None at the start.
    personal: bool
    is_pointer: bool


class Forecast:
    """Answers for many sessions: it looks only at the rules that each one meets."""

    def __init__(self, meant: Meant) -> None:
        self._meant, self._root = meant, meant.project.root
        self._indexed = cache(self._index)

    def sent(self, adapter: Adapter, tree: Tree, session: Session, load: Load) -> Iterator[Sent]:
        """Yield what the hook adds to `load`, which is what the agent loads by itself."""
        if not adapter.trusts(tree, session):
            return
        rules, index = self._indexed(adapter.name)
        steps = [(None, session.cwd), *((path, path) for path in session.reads)]
        places = [(read, at) for read, path in steps if (at := index.inside(path)) is not None]
        ranks = {each.rank for read, at in places for each in index.applying(at, not read)}
        native = Native(adapter, tree, session, self._root, load)
        met = [rules[rank] for rank in sorted(ranks)]
        catalogue, ledger, known = Catalogue(self._root), Ledger(), keys(native.launch)
        catalogue.shelve(entries_for(met, native, self._meant.project))
        catalogue.budget = self._meant.budget
        personal = {rule.text_path for rule in met if rule.personal}
        on_demand = {rule.text_path for rule in met if rule.when and not rule.paths}
        for read, place in places:
            if read:
                known |= keys(native.after(read))
            ledger.launch, ledger.waiting = marshal.dumps(known), []
            ledger.visit(catalogue, place, not read, False)
            for path, _, text in ledger.waiting:
                is_pointer = not text or path in on_demand
                yield Sent(paths.join(self._root, path), text, read, path in personal, is_pointer)

    def _index(self, agent: str) -> tuple[list[Rule], Catalogue]:
        rules, index = self._meant.rules_for(agent), Catalogue(self._root)
        index.shelve(Entry("", "", "", home_of(rule), rule.globs) for rule in rules)
        return rules, index
