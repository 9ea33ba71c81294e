"""The text that Pi appends to its system prompt. It looks for that only where it starts."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from syncd.files import paths
from syncd.model.findings import Finding
from syncd.model.output import Output
from syncd.model.personal import Personal

from . import APPENDED

if TYPE_CHECKING:
    from syncd.model.layout import PersonalLayout


class AppendedPrompt(Personal):
    def outputs(self, layout: "PersonalLayout") -> Iterator[Output | Finding]:
        from .loader import agent_folder

        folder = agent_folder(layout.session)
        own = paths.join(folder, paths.name(APPENDED))
        if (layout.machine.read(own) or b"").strip():
            message = f"Pi gets no personal rules: they would replace {layout.shown(own)}"
            hint = f"Move that text to {layout.shown(folder)}/AGENTS.md, and render again."
            yield Finding("undeliverable", APPENDED, message, hint)
            return
        yield layout.file(APPENDED, layout.own(self.adapter))
        message = "Pi gets personal rules only when started in the root"
        option = f"--append-system-prompt {shlex.quote(layout.project.absolute(APPENDED))}"
        hint = f"Elsewhere, run `pi {option}`."
        yield Finding("undeliverable", APPENDED, message, hint, ceiling="note")
