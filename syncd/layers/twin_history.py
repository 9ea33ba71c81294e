"""Tells from the history whether a copy of a home is behind it, or was edited."""

from syncd.layers.existing import Existing
from syncd.storage.splicing import outside_of


def text_now(existing: Existing, path: str) -> str:
    return outside_of(existing.project.read(path) or b"")


def has_had(existing: Existing, path: str, text: str) -> bool:
    """Whether `text` is what the file has, or has had, outside its run."""
    if existing.project.kind(path) and text == text_now(existing, path):
        return True
    return text in map(outside_of, existing.earlier.versions(path))


def is_behind(existing: Existing, twin: str, home: str) -> bool:
    """Whether the twin's text is only an earlier one of the home's, and no one has put it back."""
    text, written = text_now(existing, twin), existing.earlier.written(twin)
    if not text or text == text_now(existing, home):
        return True
    if text == outside_of(next(written, b"")) and not _is_changed_since(existing, twin, home):
        return True
    return has_had(existing, home, text) and not _is_taken_back(existing, twin, home)


def base(existing: Existing, twin: str, home: str) -> str | None:
    """Return the newest text that both files have had, other than the twin's present one."""
    versions = [existing.project.read(home) or b"", *existing.earlier.versions(home)]
    texts = set(map(outside_of, versions)) - {text_now(existing, twin)}
    olds = map(outside_of, existing.earlier.versions(twin))
    return next((text for text in olds if text in texts), None)


def _is_taken_back(existing: Existing, twin: str, home: str) -> bool:
    """Whether the twin has had the home's present text, and was changed after the home."""
    if not has_had(existing, twin, text_now(existing, home)):
        return False
    is_changed, is_home_changed = (_is_uncommitted(existing, path) for path in (twin, home))
    if is_changed or is_home_changed:
        return is_changed and not is_home_changed
    return _is_changed_since(existing, twin, home)


def _is_uncommitted(existing: Existing, path: str) -> bool:
    last = next((each for each in existing.earlier.committed(path) if each.commit), None)
    return last is not None and outside_of(last.data) != text_now(existing, path)


def _is_changed_since(existing: Existing, twin: str, home: str) -> bool:
    """Whether both are as committed, and their last change was to the twin alone."""
    git = existing.project.git
    if not git.in_repository or not git.commit("HEAD"):
        return False
    if _is_uncommitted(existing, twin) or _is_uncommitted(existing, home):
        return False
    last = ("--literal-pathspecs", "log", "-1", "--format=", "--name-only", "--relative", "-z")
    changed = git.run(*last, "--", twin, home).strip(b"\n\0")
    return changed == twin.encode(errors="replace") and has_had(
        existing, twin, text_now(existing, home)
    )
