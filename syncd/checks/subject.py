"""What a content check is given."""

from typing import NamedTuple

from syncd.checks.lookup import Lookup
from syncd.checks.texts import Text
from syncd.delivery.survey import Survey
from syncd.files.project import Project
from syncd.layers.inventory import InstructionFile


class Subject(NamedTuple):
    project: Project
    texts: list[Text]
    lookup: Lookup
    survey: Survey  # Of the project as it would be after `render`.
    files: list[InstructionFile]  # The instruction files that are this project's to manage.

    @property
    def instructions(self) -> list[Text]:
        """Without the documents that are only imported, which are written for people."""
        return [text for text in self.texts if not text.imported]

    @property
    def always(self) -> list[Text]:
        return [text for text in self.texts if text.always]
