"""Codex's own files, and the keys of its config that bear on instructions."""

OVERRIDE = "AGENTS.override.md"
CONFIG = ".codex/config.toml"
BUDGET_KEY = "project_doc_max_bytes"
DEFAULT_BUDGET = 32768
FALLBACK_KEY = "project_doc_fallback_filenames"
DEVELOPER_KEY = "developer_instructions"
