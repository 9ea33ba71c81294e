"""How full an agent's budget is, from each folder that holds instructions."""

from collections.abc import Iterable
from typing import NamedTuple

from syncd.files import paths
from syncd.model.loading import Budget, Reason, Session
from syncd.views.explaining.explanation import Explainer


class Chain(NamedTuple):
    agent: str
    folder: str
    budget: Budget
    lost: int  # Bytes that did not fit.

    @property
    def fullness(self) -> float:
        return (self.budget.used + self.lost) / max(self.budget.limit, 1)


def chains(explainer: Explainer, at_root: Session, folders: Iterable[str]) -> list[Chain]:
    """The fullest first."""
    tree, found = explainer.tree, []
    budgeted = [each for each in explainer.adapters if each.load(tree, at_root).budget]
    for folder in folders:
        for adapter in budgeted:
            load = adapter.load(tree, at_root._replace(cwd=paths.join(at_root.cwd, folder)))
            dropped = (skip.path for skip in load.skips if skip.reason is Reason.NO_ROOM)
            lost = sum(len(tree.read(path) or b"") for path in dropped)
            lost += sum(piece.cut.lost for piece in load.pieces if piece.cut)
            if load.budget and (load.budget.used or lost):
                found.append(Chain(adapter.title, folder, load.budget, lost))
    return sorted(found, key=lambda chain: -chain.fullness)
