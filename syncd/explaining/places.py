"""Absolute paths, spelled the way a person in the project thinks of them."""

from dataclasses import dataclass

from syncd.files import paths


@dataclass(frozen=True)
class Places:
    root: str
    home: str
    top: str  # Of the repository, which may be above the project's root.

    def name(self, path: str) -> str:
        """From the project's root where it can be, else from the home folder, else in full."""
        in_home = paths.is_within(path, self.home)
        if paths.is_within(path, self.top) and not (in_home and len(self.home) > len(self.top)):
            return paths.relative(path, self.root)
        return paths.join("~", paths.relative(path, self.home)) if in_home else path
