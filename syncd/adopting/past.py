"""Earlier versions of an output, from the history and from git."""

from collections.abc import Iterator
from functools import cache

from syncd.files.project import Project
from syncd.outputs.document import Document, Key, Marked, key, parse
from syncd.text import markers
from syncd.writing import history

COMMITS = 200


class Past:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._kept = cache(self._read_history)
        self._committed = cache(self._read_commits)

    def base(self, block: Marked, files: list[str]) -> str | None:
        """The text that the block's marker has the checksum of, from any of these files."""
        for version in self._versions(files):
            for old in version.blocks:
                if key(old) == key(block) and markers.checksum(old.text) == block.checksum:
                    return old.text
        return None

    def deleted(self, path: str, name: Key, source: str, elsewhere: bool) -> Marked | None:
        """The block as it last stood in the file, if a person has taken it out since.

        `elsewhere` tells that another output still has it, so that `render` did not remove it.
        """
        for version in self._kept(path)[:1]:
            if block := _find(version, name):
                return block
        later = None
        for commit, version in self._committed(path):
            if block := _find(version, name):
                dropped_with_rule = (
                    later and not self._project.git.blobs([f"{later}:./{source}"])[0]
                )
                rendered_away = any(_find(each, name) for each in self._kept(path)) and not later
                return None if (dropped_with_rule or rendered_away) and not elsewhere else block
            later = commit
        return None

    def _versions(self, files: list[str]) -> Iterator[Document]:
        for path in files:
            yield from self._kept(path)
            yield from (version for _, version in self._committed(path))

    def _read_history(self, path: str) -> list[Document]:
        return [_document(data) for data in history.versions(self._project.root, path)]

    def _read_commits(self, path: str) -> list[tuple[str, Document]]:
        git = self._project.git
        commits = ["", *git.commits_changing(path, COMMITS)]  # "" is the index.
        blobs = git.blobs([f"{commit}:./{path}" for commit in commits])
        return [(c, _document(blob)) for c, blob in zip(commits, blobs, strict=True) if blob]


def _document(data: bytes) -> Document:
    return parse(data.decode(errors="replace").replace("\r\n", "\n"))


def _find(document: Document, name: Key) -> Marked | None:
    return next((block for block in document.blocks if key(block) == name), None)
