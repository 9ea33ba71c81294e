"""A file that `instructions` lists. OpenCode joins that list from all its configs."""

from collections.abc import Iterator
from types import MappingProxyType
from typing import TYPE_CHECKING

from syncd.model.findings import Finding
from syncd.model.output import Output
from syncd.model.personal import Personal

from . import PERSONAL

if TYPE_CHECKING:
    from syncd.model.layout import PersonalLayout

SETTINGS = ".opencode/opencode.json"
_LISTS_IT = f"""\
{{
  "$schema": "https://opencode.ai/config.json",
  "instructions": ["{PERSONAL}"]
}}
""".encode()


class ListedFile(Personal):
    fixed_files = MappingProxyType({SETTINGS: _LISTS_IT})

    def outputs(self, layout: "PersonalLayout") -> Iterator[Output | Finding]:
        from .settings import config_folder, read_settings

        yield layout.file(PERSONAL, layout.own(self.adapter))
        listed = read_settings(layout.machine, layout.session).instructions
        configs = {entry.config for entry in listed if entry.text == PERSONAL}
        if not layout.is_free(SETTINGS, _LISTS_IT):
            if not configs:
                message = "OpenCode gets no personal rules, since this file does not list them"
                own = layout.shown(f"{config_folder(layout.session)}/opencode.json")
                hint = f'Add "{PERSONAL}" to "instructions" here, or in {own}.'
                yield Finding("undeliverable", SETTINGS, message, hint)
        elif configs <= {layout.project.absolute(SETTINGS)}:
            yield Output(SETTINGS, fixed=_LISTS_IT)
