"""The user-level rules in the daemon: a few known files, wherever on the disk they are."""

import os
from collections.abc import Iterator
from math import inf
from typing import Any

from syncd.daemon.checkout import Checkout
from syncd.daemon.interest import Interest
from syncd.daemon.watched import Watched
from syncd.files import paths


class WatchedUser(Watched):
    def __init__(self, root: str, earlier: dict[str, Any]) -> None:
        super().__init__(root, earlier)
        self.top, self.step.interest = "/", Interest({})

    def folders(self) -> Iterator[tuple[int, str, bool]]:
        """None is entered: an agent's own folder is large, and always busy."""
        for path in self.step.interest.stamps:
            yield 0, f"/{path}" if os.path.isdir(f"/{path}") else paths.parent(f"/{path}"), False

    def notice(self, path: str, is_folder: bool, quiet_at: float) -> None:
        if not self.step.interest.stamps.keys().isdisjoint((path, paths.parent(path))):
            self._await_quiet(path, quiet_at)

    def _checkout(self) -> Checkout:
        return Checkout(os.path.realpath(self.root))

    def _has_news(self, checkout: Checkout) -> bool:
        interest, looks = self.step.interest, self._needs_sweep or bool(self._quiet_at)
        self._quiet_at, self._needs_sweep, self._burst_ends = {}, False, inf
        self._needs_plan = (
            self._needs_plan
            or (looks and interest.differs("", interest.stamps))
            or self._git_may_have_mended(checkout)
        )
        return self._needs_plan
