"""Turns an explanation into the parts that the page's script lays out."""

from syncd import wording
from syncd.model.loading import Scope
from syncd.views.explaining import listing
from syncd.views.explaining.account import Account
from syncd.views.explaining.cost import Day, dollars
from syncd.views.explaining.explanation import Explanation
from syncd.views.explaining.grid import Grid
from syncd.views.reporting.pool import Pool
from syncd.views.reporting.team import has_personal_name

ROWS, GRID_ROWS = 40, 100


class Views:
    def __init__(self, day: Day, personal: bool) -> None:
        self.pool, self._day, self._personal = Pool(), day, personal

    def add(self, explanation: Explanation) -> int:
        agents = [
            self._agent(account, explanation.unread(column) if not explanation.rules else [])
            for column, account in enumerate(explanation.accounts)
        ]
        return self.pool.add(agents=agents, grid=self._grid(explanation.grid))

    def _agent(self, account: Account, unread: list[str]) -> int:
        add, budget = self.pool.add, account.budget
        always, on_demand = account.tokens
        return add(
            stages=[
                add(title=title, rows=list(map(self._row, rows)))
                for title, rows in listing.stages(account, ROWS, listing.FEW)
            ],
            skips=[add(**skip._asdict()) for skip in listing.skip_rows(account, ROWS)],
            unread=wording.listing(unread, listing.FEW),
            budget=budget and add(**budget._asdict(), label=listing.budget_use(budget)),
            always=always,
            onDemand=on_demand,
            cost=" to ".join(dict.fromkeys(map(dollars, self._day.costs(always + on_demand)))),
        )

    def _row(self, row: listing.LoadRow) -> int:
        file, text = row.file, None
        is_shared = file and file.scope is Scope.PROJECT and not has_personal_name(file.real)
        if file and (self._personal or is_shared):
            text = self.pool.add_text(_without_last_word(file.text) if file.cut else file.text)
        figures = {key: value for key, value in row._asdict().items() if key != "file"}
        return self.pool.add(**figures, text=text)

    def _grid(self, grid: Grid) -> int:
        rows, rest = grid.shortened(GRID_ROWS)
        numbers = [self.pool.add(label=row.label, cells=" ".join(row.cells)) for row in rows]
        return self.pool.add(noun=grid.noun, rows=numbers, rest=rest)


def _without_last_word(text: str) -> str:
    """Drop a cut text's last word: what is left of a secret cannot be told from a word."""
    if not text or text[-1].isspace():
        return text
    return text.removesuffix(text.rsplit(maxsplit=1)[-1]) + "..."
