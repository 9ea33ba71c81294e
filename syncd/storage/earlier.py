"""What files held before, going by git and by syncd's own history."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from syncd.files import disk, paths
from syncd.files.change import Change
from syncd.files.folders import WholeDisk
from syncd.files.git import Git
from syncd.files.git_versions import GitVersions
from syncd.files.project import Project, find_repository, git_folder
from syncd.storage import state
from syncd.storage.state import Run

_UNDER_WAY = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


class Version(NamedTuple):
    data: bytes
    commit: str | None = None  # "" for git's index, and None for the history.
    generated: bool = False  # The history says that syncd made it from the source,
    held: tuple[str, ...] = ()  # except for these parts.


class Earlier:
    """Paths are the project's. Nothing is read until it is asked for."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._repositories = {project.root: GitVersions(project.git)}

    def versions(self, path: str) -> Iterator[bytes]:
        """Yield each of the file's earlier contents once, newest first."""
        yield from _distinct(each.data for each in self.timeline(path))
        if self._is_merging:
            versions, inside = self._in_git(path)
            yield from versions.incoming(inside)

    def written(self, path: str) -> Iterator[bytes]:
        """Yield the contents that syncd composed there purely from the source, newest first."""
        return _distinct(v.data for v in self.recorded(path) if v.generated and not v.held)

    @cached_property
    def is_complete(self) -> bool:
        """False in a shallow clone, and with neither git nor a history."""
        git = self._project.git
        return not git.is_shallow if git.in_repository else any(self._runs)

    def timeline(self, path: str) -> Iterator[Version]:
        """Yield the versions of the runs since HEAD last moved, then git's, then the rest."""
        recent, older = self._runs
        yield from self._in_runs(recent, path)
        yield from self.committed(path)
        yield from self._in_runs(older, path)

    def recorded(self, path: str) -> Iterator[Version]:
        """Yield what each run left and found there, newest first."""
        for runs in self._runs:
            yield from self._in_runs(runs, path)

    def committed(self, path: str) -> Iterator[Version]:
        """Yield the file in git's index, then in the commits that changed it."""
        versions, inside = self._in_git(path)
        return (Version(blob, commit) for commit, blob in versions.of(inside))

    def last_change(self, *files: str) -> Change | None:
        """Return the last change that a run made to any of the files, unless git's is newer."""
        is_tracked = any(path in self._project.listing.tracked for path in files)
        recent, older = self._runs
        runs = recent if is_tracked else recent + older
        changes = (run.change_of(self._on_disk(path)) for run in runs for path in files)
        return next(filter(None, changes), None)

    def generated_in(self, folder: str) -> set[str]:
        """Return the files below a folder that some run has generated."""
        return {path for path in self._generated if path.startswith(f"{folder}/")}

    @cached_property
    def _generated(self) -> set[str]:
        places = (each for runs in self._runs for run in runs for each in run.places.values())
        return {each.change.path for each in places if each.change.generated}

    def _in_runs(self, runs: list[Run], path: str) -> Iterator[Version]:
        path = self._on_disk(path)
        for change in filter(None, (run.change_of(path) for run in runs)):
            if isinstance(change.after, bytes):
                yield Version(change.after, None, change.generated, change.held)
            if isinstance(change.before, bytes):
                yield Version(change.before)

    def _on_disk(self, path: str) -> str:
        return self._project.on_disk([Change(path, None, None)])[0].path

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
    def _runs(self) -> tuple[list[Run], list[Run]]:
        """The runs since HEAD last moved, and those before."""
        runs = state.with_latest(self._project.root)
        moved = max(map(_changed_at, self._git_files("HEAD", "logs/HEAD")), default=0)
        older = (n for n, run in enumerate(runs) if _changed_at(run.record_file) <= moved)
        first = next(older, len(runs))
        return runs[:first], runs[first:]

    @cached_property
    def _is_merging(self) -> bool:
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
