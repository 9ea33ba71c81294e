"""Copilot CLI's user-level files."""

from syncd.model.loading import Session
from syncd.model.rule import Rule
from syncd.model.user import RuleFolder, UserFiles
from syncd.text.front_matter import compose

from .globs import translate
from .loader import user_folder
from .rules import SUFFIX


def user_files(session: Session) -> UserFiles:
    rules = RuleFolder("instructions", SUFFIX, _front)
    return UserFiles(user_folder(session), "copilot-instructions.md", rules=rules)


def _front(rule: Rule) -> str:
    patterns = ",".join(each for glob in rule.globs for each in translate(glob))
    return compose({"description": rule.description, "applyTo": patterns or "**"})
