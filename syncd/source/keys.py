"""The front matter of a rule."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from syncd.files import paths as project_paths
from syncd.files.project import SOURCE
from syncd.source.validation import Agents, Strict, readable_glob
from syncd.text import globs


def _inside(path: str) -> str:
    resolved = project_paths.resolve("", path.strip().replace("\\", "/"))
    hint = "Give a path from the project's root, such as packages/api."
    if project_paths.escapes(resolved) or re.match(r"~/|~$|[a-zA-Z]:", resolved):
        raise ValueError(f"is `{path}`, which is outside the project", hint)
    if not resolved.isprintable():
        raise ValueError("holds a control character", hint)
    if ".git" in (name.rstrip(". ") for name in resolved.lower().split("/")):
        raise ValueError(f"is `{path}`, which is inside .git", hint)
    return resolved


Inside = Annotated[str, AfterValidator(_inside)]
OneLine = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]


class Keys(Strict):
    folder: Inside = Field("", description="The rule applies in this folder and below.")
    paths: list[str] = Field([], description="The rule applies to files that match these globs.")
    when: OneLine = Field("", description="The rule applies when this sentence fits the task.")
    agents: Agents = Field([], description="Only these agents get the rule.")
    include: Inside = Field("", description="A tracked file whose text is the rule's body.")
    description: OneLine = Field("", description="A short label, used in pointers.")
    priority: int = Field(0, description="Low priority moves behind a pointer first.")
    pin: bool = Field(False, description="A pinned rule never moves behind a pointer.")

    @field_validator("folder")
    @classmethod
    def _not_the_source(cls, folder: str) -> str:
        if SOURCE in folder.lower().split("/"):
            raise ValueError(f"is inside {SOURCE}", "Use `paths` for a rule about the source.")
        return folder

    @field_validator("paths", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return globs.split_commas(value) if isinstance(value, str) else value

    @field_validator("paths")
    @classmethod
    def _readable(cls, values: list[str]) -> list[str]:
        hint = 'List the files that the rule is for, as in "src/**/*.py".'
        return [readable_glob(glob, hint) for glob in values]

    @field_validator("paths", "agents")
    @classmethod
    def _not_empty(cls, values: list[str]) -> list[str]:
        if not values:
            raise ValueError("is empty", "Fill it in, or remove the key to mean all.")
        return values
