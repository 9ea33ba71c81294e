"""Gemini CLI."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from syncd.files import paths
from syncd.files.project import PERSONAL_NAME
from syncd.files.tree import Tree
from syncd.model.adapter import Adapter, Slot
from syncd.model.loading import Load, Session
from syncd.model.output import SHARED, Block, Output

if TYPE_CHECKING:
    from syncd.model.layout import Layout
    from syncd.model.personal import Personal
    from syncd.model.user import UserFiles

SHIM = "GEMINI.md"
# Copilot reads GEMINI.md but not its imports, so Gemini's own rules stand in another file.
OWN = ".gemini/rules.md"
PERSONAL = "GEMINI.personal.md"  # Gemini sorts by path, and this name comes after the shim.
PERSONAL_TEXT = f".gemini/{PERSONAL_NAME}/personal.md"  # That file only imports this one.
SETTINGS = ".gemini/settings.json"


class Gemini(Adapter):
    name = "gemini"
    title = "Gemini CLI"
    aliases = ("geminicli", "gemini-cli")
    measured = "0.72.0"
    home_variables = ("GEMINI_CLI_HOME",)
    skill_folders = (".gemini/skills", ".agents/skills")
    slots = (
        Slot(SHIM),
        Slot(OWN),
        Slot(PERSONAL, personal=True, bare=True),
        Slot(PERSONAL_TEXT, personal=True),
    )
    signs = (SETTINGS,)

    def load(self, tree: Tree, session: Session) -> Load:
        from .loader import load

        return load(tree, session)

    def personal(self) -> "Personal":
        from .personal import ContextFile

        return ContextFile(self)

    def user_files(self, tree: Tree, session: Session) -> "UserFiles":
        from syncd.model.user import UserFiles

        from .settings import SYSTEM_FOLDERS, home_folder

        folder = paths.join(home_folder(session), ".gemini")
        reserved, memory = ("tmp", *SYSTEM_FOLDERS), "## Gemini Added Memories"
        return UserFiles(folder, SHIM, reserved=reserved, memory=memory, confined=True)

    def outputs(self, layout: "Layout") -> Iterator[Output]:
        own, pages = layout.own_blocks(self, OWN)
        yield from pages
        for folder in sorted({*layout.folders, *own}):
            imports = [SHARED] * (folder in layout.shared) + [OWN] * (folder in own)
            text = "\n\n".join(f"@{name}" for name in imports)
            yield Output(paths.join(folder, SHIM), (Block("part", "imports", text),))
            if folder in own:
                header = () if folder in layout.shared else (layout.header(folder),)
                yield Output(paths.join(folder, OWN), header + own[folder])
