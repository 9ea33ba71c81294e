"""Absolute paths, spelled the way a person in the project thinks of them."""

from functools import cache

from syncd.files import paths


class Places:
    def __init__(self, root: str, home: str, top: str) -> None:
        """Take the project's root, the home folder, and the top of the repository."""
        self.root, self.home, self.top = root, home, top
        self.name = cache(self._spell)

    def _spell(self, path: str) -> str:
        """Spell it from the root where it can be, else from the home folder, else in full."""
        in_home = paths.is_within(path, self.home)
        if paths.is_within(path, self.top) and not (in_home and len(self.home) > len(self.top)):
            return paths.relative(path, self.root)
        return paths.join("~", paths.relative(path, self.home)) if in_home else path
