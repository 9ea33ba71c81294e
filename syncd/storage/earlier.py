"""What files held before, going by git and by syncd's own history."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from syncd.errors import UsageError
from syncd.files import disk, paths
from syncd.files.change import Change
from syncd.files.folders import WholeDisk
from syncd.files.git import Git
from syncd.files.git_versions import GitVersions
from syncd.files.project import Project, find_repository, git_folder
from syncd.storage import state
from syncd.storage.run_record import Unreadable
from syncd.storage.state import Run
from syncd.text import sums

_UNDER_WAY = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")
_MOST_TOGETHER = 50


class Version(NamedTuple):
    data: bytes
    commit: str | None = None  # "" for git's index, and None for the history.
    is_left: bool = False  # A run left it there.
    generated: bool = False  # That run made it from the source,
    held: tuple[str, ...] = ()  # except for these parts.


class Earlier:
    """Paths are the project's. Nothing is read until it is asked for."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._commit = cache(project.git.commit)
        self._repositories = {project.root: GitVersions(project.git)}

    def versions(self, path: str) -> Iterator[bytes]:
        """Yield each of the file's earlier contents once, newest first."""
        yield from _distinct(each.data for each in self.timeline(path))
        if self.is_merging:
            versions, inside = self._in_git(path)
            yield from versions.incoming(inside)

    def written(self, path: str) -> Iterator[bytes]:
        """Yield the contents that syncd composed there purely from the source, newest first."""
        return _distinct(v.data for v in self.left(path) if v.generated and not v.held)

    @cached_property
    def is_complete(self) -> bool:
        """False in a shallow clone, and with neither git nor a history."""
        git = self._project.git
        return not git.is_shallow if git.in_repository else bool(self._all_runs)

    def timeline(self, path: str) -> Iterator[Version]:
        """Yield the versions of the runs since HEAD last moved, then git's, then the rest."""
        recent, older = self._runs
        yield from self._in_runs(recent, path)
        yield from self.committed(path)
        yield from self._in_runs(older, path)

    def left(self, path: str) -> Iterator[Version]:
        """Yield what each run that still stands has left there, newest first."""
        for runs in self._runs:
            yield from (each for each in self._in_runs(runs, path) if each.is_left)

    def recorded(self, path: str) -> Iterator[Version]:
        """Yield what each run left and found there, newest first, even if it was undone."""
        return self._in_runs(self._all_runs, path)

    def committed(self, path: str) -> Iterator[Version]:
        """Yield the file in git's index, then in the commits that changed it."""
        versions, inside = self._in_git(path)
        return (Version(blob, commit) for commit, blob in versions.of(inside))

    def together(self, files: Sequence[str]) -> Iterator[dict[str, bytes]]:
        """Yield the files as they stood side by side: in git's index, then in its commits."""
        git = self._project.git
        with suppress(UsageError):  # A partial clone that cannot fetch.
            for commit in chain([""], git.commits_of(files, _MOST_TOGETHER)):
                blobs = git.blobs([f"{commit}:./{path}" for path in files])
                yield {path: blob for path, blob in zip(files, blobs, strict=True) if blob}

    def is_as_staged(self, path: str) -> bool:
        staged, now = next(self.committed(path), None), self._project.read(path) or b""
        return bool(staged and not staged.commit and sums.with_lf(staged.data) == sums.with_lf(now))

    def is_cut_off(self, path: str) -> bool:
        """Whether a shallow clone lacks the commit that added the file."""
        git = self._project.git
        if self.is_complete or not git.in_repository:
            return False
        commits = [each.commit for each in self.committed(path) if each.commit]
        return bool(commits) and not self._commit(f"{commits[-1]}^")

    def once_in(self, folder: str) -> list[str]:
        """Return the files that git has, or has had, below a folder."""
        git = self._project.git
        return list(git.log(folder)) if git.in_repository and not git.is_partial else []

    def last_change(self, *files: str) -> Change | None:
        """Return the last change that a run made to any of the files, unless git's is newer."""
        is_tracked = any(path in self._project.listing.tracked for path in files)
        recent, older = self._runs
        runs = recent if is_tracked else recent + older
        return next(self._changes(runs, *files), None)

    def left_in(self, folder: str) -> list[str]:
        """Return the files below a folder that a run has written, and none has removed since."""
        return [path for path in self._left if path.startswith(f"{folder}/")]

    @cached_property
    def _left(self) -> list[str]:
        last = {path: at for run in reversed(self._all_runs) for path, at in run.places.items()}
        return [path for path, place in last.items() if place.after is not None]

    def _in_runs(self, runs: list[Run], path: str) -> Iterator[Version]:
        for change in self._changes(runs, path):
            if isinstance(change.after, bytes):
                yield Version(change.after, None, True, change.generated, change.held)
            if isinstance(change.before, bytes):
                yield Version(change.before)

    def _changes(self, runs: list[Run], *files: str) -> Iterator[Change]:
        spellings = [each for path in files for each in self._project.in_history(path)]
        is_there = any(map(self._project.kind, files))  # Then perhaps in another letter case.
        for run in runs:
            for path in spellings:
                as_then = path
                if is_there and path not in run.places:
                    as_then = run.spellings.get(paths.folded(path), path)
                if change := run.change_of(as_then):
                    yield change

    def _in_git(self, path: str) -> tuple[GitVersions, str]:
        """Return whom to ask, and the path there. A user's file may lie among dotfiles."""
        project = self._project
        if isinstance(project.root, WholeDisk):
            file = project.absolute(path)
            if (top := find_repository(paths.parent(file))) and top != project.root:
                versions = self._repositories.setdefault(top, GitVersions(Git(top, True)))
                return versions, paths.relative(file, top)
        return self._repositories[project.root], path

    @cached_property
    def _all_runs(self) -> list[Run]:
        return state.with_latest(self._project.root)

    @cached_property
    def _runs(self) -> tuple[list[Run], list[Run]]:
        """The runs since HEAD last moved, and those before. An undo cancels its run."""
        undone = set()
        for run in self._all_runs:
            with suppress(Unreadable):
                undone |= {run.name, run.summary.undoes} if run.summary.undoes else set()
        runs = [run for run in self._all_runs if run.name not in undone]
        moved = max(map(_changed_at, self._git_files("HEAD", "logs/HEAD")), default=0)
        older = (n for n, run in enumerate(runs) if _changed_at(run.record_file) <= moved)
        first = next(older, len(runs))
        return runs[:first], runs[first:]

    @cached_property
    def is_merging(self) -> bool:
        is_under_way = any(map(disk.status, self._git_files(*_UNDER_WAY)))
        return is_under_way or bool(self._project.listing.unmerged)

    def _git_files(self, *names: str) -> list[str]:
        top = self._project.git.in_repository and find_repository(self._project.root)
        return [paths.join(git_folder(top), name) for name in names] if top else []


def _changed_at(file: str) -> int:
    found = disk.status(file)
    return found.st_mtime_ns if found else 0


def _distinct(contents: Iterable[bytes]) -> Iterator[bytes]:
    seen = set()
    for data in contents:
        if data not in seen:
            seen.add(data)
            yield data
