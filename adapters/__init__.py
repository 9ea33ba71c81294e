"""All that syncd knows about each agent. A loader is imported only when its agent is asked."""

from syncd.agents.adapter import Adapter

from . import claude, codex, copilot, cursor, gemini, opencode, pi

ADAPTERS: dict[str, Adapter] = {
    adapter.name: adapter
    for adapter in (
        claude.Claude(),
        codex.Codex(),
        cursor.Cursor(),
        copilot.Copilot(),
        gemini.Gemini(),
        opencode.OpenCode(),
        pi.Pi(),
    )
}
