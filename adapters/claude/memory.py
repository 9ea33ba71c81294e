"""The index of Claude Code's auto memory."""

import re

from syncd.agents.loading import Load, Piece, Reason, Scope, Session, Skip
from syncd.files import paths
from syncd.files.tree import Tree

from .documents import document, whole_lines
from .settings import Settings

MAX_LINES = 200
MAX_CHARACTERS = 25_000

_SWITCH = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


def add_memory(tree: Tree, session: Session, settings: Settings, result: Load) -> None:
    path = paths.join(_folder(session, settings), "MEMORY.md")
    found = document(tree, tree.real(path))
    if not found or not (text := found.text.strip()):
        return
    enabled, by = settings.get("autoMemoryEnabled")
    if settings.is_on(_SWITCH):
        result.skips.append(Skip(path, Reason.SETTING, f"{_SWITCH} is set", scope=Scope.MEMORY))
    elif enabled is False and not settings.variable(_SWITCH):
        result.skips.append(Skip(path, Reason.SETTING, "turned off in {by}", by, Scope.MEMORY))
    else:
        lines = "\n".join(text.split("\n")[:MAX_LINES])
        kept = whole_lines(lines, MAX_CHARACTERS)
        limit = f"{MAX_LINES} lines" if kept == lines else f"{MAX_CHARACTERS:,} characters"
        end = found.text.index(text) + len(kept)
        cut = None if kept == text else found.cut_at(end, f"over {limit}")
        result.pieces.append(Piece(path, kept, Scope.MEMORY, cut=cut))


def _folder(session: Session, settings: Settings) -> str:
    moved, _ = settings.get("autoMemoryDirectory")
    if isinstance(moved, str) and moved.startswith(("/", "~/")):
        return paths.resolve(session.home, moved.removeprefix("~/"))
    key = re.sub(r"[^a-zA-Z0-9]", "-", settings.project)
    return f"{settings.config}/projects/{key}/memory"
