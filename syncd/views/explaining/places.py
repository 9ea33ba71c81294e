"""Absolute paths, spelled the way a person in the project thinks of them."""

from dataclasses import dataclass, field

from syncd.files import paths


@dataclass(frozen=True)
class Places:
    root: str
    home: str
    top: str  # Of the repository, which may be above the project's root.
    _names: dict[str, str] = field(default_factory=dict)

    def name(self, path: str) -> str:
        """From the project's root where it can be, else from the home folder, else in full."""
        if path not in self._names:
            self._names[path] = self._spell(path)
        return self._names[path]

    def _spell(self, path: str) -> str:
        in_home = paths.is_within(path, self.home)
        if paths.is_within(path, self.top) and not (in_home and len(self.home) > len(self.top)):
            return paths.relative(path, self.root)
        return paths.join("~", paths.relative(path, self.home)) if in_home else path
