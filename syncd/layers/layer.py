"""What the pipeline asks of a layer that has a source, a lock and a history of its own.

The team's and the user's do. Personal rules share the team's run: see `planning/personal.py`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from syncd.files.project import Project
from syncd.layers.existing import Existing
from syncd.source.config import Config
from syncd.source.reader import Source


class Layer(NamedTuple):
    open: Callable[[str], Project]  # Reads it from the disk, given its root.
    read_source: Callable[[Project], Source]
    files: Callable[[Project, Config], Existing]
    audited: Callable[[Project, Sequence[str] | None], Existing]  # Its files, with no source.
