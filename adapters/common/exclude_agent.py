"""Copilot's `excludeAgent` key, which counts in Claude Code's rule files too."""

import re

from .front_matter import as_text, fields, split

CODING_AGENT_NAMES = frozenset(("cloud-agent", "coding-agent"))


def names_coding_agent(text: str) -> bool:
    """Whether the author of a rule file has kept it from Copilot's coding agent."""
    value = as_text(fields(text.lstrip())[0].get("excludeAgent"))
    return not CODING_AGENT_NAMES.isdisjoint(re.findall(r"[\w-]+", value))


def hides_from_copilot(text: str) -> bool:
    """Whether Copilot obeys that: it loses the key where the front matter is not valid YAML."""
    if not names_coding_agent(text):
        return False
    from . import yaml_head

    return "excludeAgent" in (yaml_head.parse(split(text)[0] or "") or {})
