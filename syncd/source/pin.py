"""A pack's table in the config."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from syncd.source.validation import Strict

NAME = r"[a-z0-9]([a-z0-9._-]{0,62}[a-z0-9])?"
NAMING = "Use up to 64 lower-case letters, digits, dots, dashes and underscores."


def _pack_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError("is not a name for a pack", NAMING)
    return name


PackName = Annotated[str, AfterValidator(_pack_name)]


class Pin(Strict):
    url: str = Field(description="A git repository. A relative path starts at the project's root.")
    ref: str = Field("", description="The branch, tag or commit that `pack update` follows.")
    dir: str = Field("", description="The folder of the repository that holds the rules.")
    commit: str = Field(description="The commit that the files were copied from.")
    checksum: str = Field(description="Of the copied files.")
    off: list[str] = Field([], description="Rules of the pack that this project goes without.")
