"""`.syncd/config.toml`."""

import re
import tomllib
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StrictBool, create_model, field_validator

from syncd.adapters import ADAPTERS
from syncd.agents.adapter import Adapter
from syncd.errors import InputError
from syncd.files import paths
from syncd.files.project import CONFIG
from syncd.findings import CODES, Level
from syncd.source.pin import PackName, Pin
from syncd.source.validation import Agents, Strict, Unknown, readable_glob, validate
from syncd.text import globs

VERSION = 1


def _known_code(code: str) -> str:
    if code not in CODES:
        raise Unknown("finding", code, CODES)
    return code


def _glob(glob: str) -> str:
    return readable_glob(glob, 'Give a glob from the root, as in "tests/fixtures/**".')


class Config(Strict):
    version: int = Field(VERSION, description="The version of the source's format.")
    agents: Agents = Field(
        [name for name, each in ADAPTERS.items() if each.standard],
        description="The agents to write for.",
    )
    exclude: list[Annotated[str, AfterValidator(_glob)]] = Field(
        [], description="Globs from the root. Instruction files there are left alone."
    )
    overflow: Literal["pointer", "refuse"] = Field(
        "pointer", description="Text past an agent's budget moves behind a pointer, or is refused."
    )
    twin: Literal["copy", "link"] = Field(
        "copy", description="An agent's own name for AGENTS.md is a copy of it, or a symlink."
    )
    on_edit: Literal["hold", "adopt"] = Field(
        "hold", description="The daemon leaves an edit to an output, or takes it into the source."
    )
    findings: dict[Annotated[str, AfterValidator(_known_code)], Level] = Field(
        {}, description="A level for any finding's code."
    )
    packs: dict[PackName, Pin] = Field({}, description="Shared rules, kept by `syncd pack`.")

    @field_validator("version")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version != VERSION:
            hint = "Upgrade syncd." if version > VERSION else f"Set it to {VERSION}."
            raise ValueError(f"is {version}, and this syncd reads version {VERSION}", hint)
        return version

    @field_validator("agents")
    @classmethod
    def _some(cls, agents: list[str]) -> list[str]:
        if not agents:
            raise ValueError("is empty", "Name an agent, or stop using syncd with `syncd eject`.")
        return agents

    @cached_property
    def adapters(self) -> list[Adapter]:
        """The enabled agents, in an order that does not depend on the config's."""
        return [self.adapter(name) for name in ADAPTERS if name in self.agents]

    def adapter(self, name: str) -> Adapter:
        return ADAPTERS[name].configured(dict(getattr(self, name, {})))

    @cached_property
    def _excluded(self) -> Callable[[str], bool]:
        expanded = [each for glob in self.exclude for each in globs.expand(glob)]
        return globs.matcher(expanded)

    def excludes(self, path: str) -> bool:
        """A glob that names a folder excludes all that is in it."""
        return bool(self.exclude) and any(map(self._excluded, paths.lineage(path)[1:]))


def _table(adapter: Adapter) -> Any:
    keys: dict[str, Any] = {
        key: (
            StrictBool if isinstance(value, bool) else Annotated[int, Field(gt=0)],
            Field(value, description=adapter.option_help.get(key)),
        )
        for key, value in adapter.defaults.items()
    }
    table = create_model(adapter.title, __base__=Strict, **keys)
    return table, Field(table(), description=f"Settings for {adapter.title}.")


# An agent with options has a table of its own, such as [codex].
_WithTables = create_model(
    "Config",
    __base__=Config,
    **{name: _table(each) for name, each in ADAPTERS.items() if each.defaults},
)


def make_config(**values: Any) -> Config:
    return _WithTables(**values)


def parse_config(text: str) -> Config:
    try:
        values = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.count("\n")
        hint = 'Write each setting as in agents = ["claude", "codex"].'
        raise InputError(f"this is not valid TOML: {cause}", hint, CONFIG, line or 1) from None

    def line_of(key: str) -> int | None:
        found = re.search(rf"""(?m)^[^#\n]*?(?<![\w-]){re.escape(key)}["']?[ \t]*[=\].]""", text)
        return text.count("\n", 0, found.start()) + 1 if found else None

    # A newer format may have keys that this release does not know. Its version is the real cause.
    validate(_WithTables, {"version": values.get("version", VERSION)}, CONFIG, line_of)
    return validate(_WithTables, values, CONFIG, line_of)
