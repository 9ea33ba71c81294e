"""Earlier versions of an output, from the history and from git."""

from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise, tee

from syncd.errors import UsageError
from syncd.files.project import SOURCE, Project
from syncd.storage.earlier import Earlier
from syncd.storage.marked import Document, Key, Marked, key, parse_stored
from syncd.text import markers, sums


class Past:
    def __init__(self, project: Project) -> None:
        self._project = project
        earlier = Earlier(project)
        self._kept = cache(lambda path: [each.data for each in earlier.recorded(path)])
        self._commits: dict[str, Iterator[tuple[str, bytes]]] = {}

    def base(self, block: Marked, files: list[str]) -> str | None:
        """Return the text that the block's marker has the checksum of, from any of these files."""
        for version in map(parse_stored, self.versions(files)):
            for old in version.blocks:
                if key(old) == key(block) and markers.checksum(old.text) == block.checksum:
                    return old.text
        return None

    def deleted(
        self, path: str, now: Document, name: Key, rule: str, in_twin: bool
    ) -> Marked | None:
        """Return the block as it last stood in the file, if a person has taken it out since.

        In doubt it is only missing, and goes back in: `render` removes blocks too, and so does
        git when it restores an older output. `in_twin` tells that the file's twin still has it.
        """
        versions, written = list(islice(self._committed(path), 1)), self._kept(path)[:1]
        last = _find(parse_stored(written[0]), name) if written else None
        if versions and (block := _find(versions[0][1], name)):
            return last or (block if in_twin or not written else None)
        if last:
            head = versions[0][1] if versions else None
            if head is None or _keys(now) != _keys(head) or (in_twin and now.text != head.text):
                return last
        for (commit, _), (_, earlier) in pairwise(self._committed(path)):
            if block := _find(earlier, name):
                return block if self._is_by_hand(commit, path, name, rule) else None
        return None

    def _is_by_hand(self, commit: str, path: str, name: Key, rule: str) -> bool:
        """Whether the commit dropped the block, with no merge or change of source to explain it."""
        git = self._project.git
        first, second = (f"{commit}^", f"{commit}^2") if commit else ("HEAD", "MERGE_HEAD")
        asked = [f"{first}:./{path}", f"{second}:./{path}", f"{commit}:./{rule}"]
        try:
            before, merged, source = git.blobs(asked)
        except UsageError:  # A partial clone that cannot fetch.
            return False
        if not before or not source or (merged and not _find(parse_stored(merged), name)):
            return False
        is_same = sums.with_lf(source) == sums.with_lf(self._project.read(rule) or b"")
        compared = (first, commit) if commit else ("--cached", first)
        options = ("--name-only", "--no-renames", "--relative")
        changed = git.run("diff", *options, *compared, "--", SOURCE).split()
        return is_same and not changed and _find(parse_stored(before), name) is not None

    def versions(self, files: list[str]) -> Iterator[bytes]:
        """Yield each file's earlier contents, from the history and then from git."""
        for path in files:
            yield from self._kept(path)
            yield from (blob for _, blob in self._blobs(path))

    def _committed(self, path: str) -> Iterator[tuple[str, Document]]:
        return ((commit, parse_stored(blob)) for commit, blob in self._blobs(path))

    def _blobs(self, path: str) -> Iterator[tuple[str, bytes]]:
        """Yield the file's versions in git. Each is fetched once, when it is first reached."""
        if path not in self._commits:
            self._commits[path] = self._project.git.versions(path)
        self._commits[path], unread = tee(self._commits[path])
        return unread


def _keys(document: Document) -> list[Key]:
    return [key(block) for block in document.blocks if block.kind != "part"]


def _find(document: Document, name: Key) -> Marked | None:
    return next((block for block in document.blocks if key(block) == name), None)
