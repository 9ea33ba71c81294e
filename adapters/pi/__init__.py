"""Pi. It has no file of its own that adds to the shared one from every folder."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from syncd.files.tree import Tree
from syncd.model.adapter import Adapter
from syncd.model.findings import Finding
from syncd.model.loading import Load, Session

if TYPE_CHECKING:
    from syncd.model.layout import Layout
    from syncd.model.personal import Personal
    from syncd.model.user import UserFiles

APPENDED = ".pi/APPEND_SYSTEM.md"


class Pi(Adapter):
    name = "pi"
    title = "Pi"
    measured = "0.73.1"
    home_variables = ("PI_CODING_AGENT_DIR",)
    skill_folders = (".pi/skills", ".agents/skills")
    signs = (".pi/settings.json", ".pi/SYSTEM.md", APPENDED)
    borrowed = (APPENDED,)

    def load(self, tree: Tree, session: Session) -> Load:
        from .loader import load

        return load(tree, session)

    def personal(self) -> "Personal":
        from .personal import AppendedPrompt

        return AppendedPrompt(self)

    def user_files(self, tree: Tree, session: Session) -> "UserFiles":
        from syncd.model.user import UserFiles

        from .loader import agent_folder

        return UserFiles(agent_folder(session), "AGENTS.md", ("CLAUDE.md",))

    def outputs(self, layout: "Layout") -> Iterator[Finding]:
        message = "Pi has no file of its own, so it only gets a pointer to this rule, in the index"
        hint = "Remove `agents` if every agent may read the rule."
        for rule in layout.own(self):
            if rule.always:
                yield Finding("undeliverable", rule.path, message, hint)
