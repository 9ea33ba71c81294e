"""Files' earlier contents in git, for one file or for thousands."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import tee

from syncd.errors import UsageError
from syncd.files.git import COMMITS, Git

ONE_BY_ONE = 8  # Once more files than this are asked about in a top folder, its whole log is read.


class GitVersions:
    def __init__(self, git: Git) -> None:
        self._git, self._log = git, cache(git.log)
        self._started: dict[str, Iterator[tuple[str, bytes]]] = {}
        self._asked: Counter[str] = Counter()
        self._pages: dict[str, bytes | None] = {}  # Markdown blobs, by their names.

    def of(self, path: str) -> Iterator[tuple[str, bytes]]:
        """Yield what `Git.versions` does. Each is fetched once, when it is first reached."""
        if path not in self._started:
            self._started[path] = self._fetched(path)
        self._started[path], unread = tee(self._started[path])
        return unread

    def incoming(self, path: str) -> list[bytes]:
        """Return the file as the other side of a merge, rebase or pick under way has it."""
        sides = (":3:", "MERGE_HEAD:", "REBASE_HEAD:", "CHERRY_PICK_HEAD:")
        with suppress(UsageError):  # A partial clone that cannot fetch.
            return [*filter(None, self._git.blobs([f"{side}./{path}" for side in sides]))]
        return []

    def _fetched(self, path: str) -> Iterator[tuple[str, bytes]]:
        top, is_nested, _ = path.partition("/")
        self._asked[top] += 1
        is_many = is_nested and self._asked[top] > ONE_BY_ONE and self._git.in_repository
        if not is_many or self._git.is_partial:
            yield from self._git.versions(path)
            return
        for age, (commit, name) in enumerate(self._log(top).get(path, [])[:COMMITS]):
            is_page = _is_page(path)
            if is_page and name not in self._pages:
                self._fetch_pages(top, age)
            blob = self._pages[name] if is_page else self._git.blobs([name])[0]
            if blob is not None:
                yield commit, blob

    def _fetch_pages(self, top: str, age: int) -> None:
        """Fetch the version of that age of every page in the folder."""
        logs = (log for path, log in self._log(top).items() if _is_page(path) and log[age:])
        names = list({log[age][1] for log in logs} - self._pages.keys())
        self._pages.update(zip(names, self._git.blobs(names), strict=True))


def _is_page(path: str) -> bool:
    return path.endswith((".md", ".mdc"))
