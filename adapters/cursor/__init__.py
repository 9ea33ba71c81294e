"""Cursor, as its documentation describes it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from syncd.files.project import PERSONAL_NAME
from syncd.files.tree import Tree
from syncd.model.adapter import Adapter, Reading, Slot
from syncd.model.loading import Load, Session
from syncd.model.output import Output
from syncd.text.globs import split_commas

from ..common.front_matter import as_text, fields, split

if TYPE_CHECKING:
    from syncd.model.layout import Rules
    from syncd.model.personal import Personal

RULES = ".cursor/rules"


class Cursor(Adapter):
    name = "cursor"
    title = "Cursor"
    measured = None
    user_advice = (
        "Paste them into Cursor Settings > Rules > User Rules, and take cursor out of `agents`."
    )
    skill_folders = (".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills")
    slots = (
        Slot(RULES, ".mdc"),
        Slot(".cursorrules", common=True),
        Slot(f"{RULES}/{PERSONAL_NAME}", ".mdc", personal=True),
    )

    def load(self, tree: Tree, session: Session) -> Load:
        from .loader import load

        return load(tree, session)

    def personal(self) -> "Personal":
        from .rule_files import PersonalFiles

        return PersonalFiles(self)

    def outputs(self, layout: "Rules") -> Iterator[Output]:
        from .rule_files import rule_files

        return rule_files(layout, self)

    def read_rule(self, text: str) -> Reading:
        from .globs import to_source

        values, body = fields(text.lstrip())
        reading = Reading(body, description=as_text(values.get("description")))
        patterns = split_commas(as_text(values.get("globs")))
        if as_text(values.get("alwaysApply")).lower() == "true":
            return reading
        if patterns:
            head = split(text.lstrip())[0] or ""
            if f"globs: {as_text(values['globs'])}" not in " ".join(head.split()):
                fault = "is reported to match nothing with quoted or listed `globs`"
                reading = reading._replace(fault=fault)
            return reading.scoped([each.strip("\"'") for each in patterns], to_source)
        return Reading(body, when=reading.description or "the user asks for this rule")
