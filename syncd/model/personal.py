"""How one person's rules reach an agent, in addition to the team's."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar

from syncd.files.project import LOCAL
from syncd.model.findings import Finding

if TYPE_CHECKING:
    from syncd.model.layout import Agent, PersonalLayout
    from syncd.model.output import Output


class Personal:
    fixed_files: ClassVar[Mapping[str, bytes]] = {}  # Settings that make the agent read an output.

    def __init__(self, adapter: "Agent") -> None:
        self.adapter = adapter

    def outputs(self, layout: "PersonalLayout") -> Iterable["Output | Finding"]:
        """The files, each in a personal slot or borrowed, and what they cannot give."""
        message = f"{self.adapter.title} has no file for personal rules"
        yield Finding("undeliverable", LOCAL, message, "Put them in its user-level instructions.")

    def unwrap(self, file: bytes) -> bytes | None:
        """The instructions in a borrowed file, if any. Raises ValueError if it cannot be read."""
        return file

    def wrap(self, file: bytes | None, text: bytes | None) -> bytes | None:
        """The borrowed file with other instructions. None if nothing is left in it."""
        return text
