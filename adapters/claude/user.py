"""Claude Code's user-level files."""

from syncd.files.tree import Tree
from syncd.model.loading import Session
from syncd.model.rule import Rule
from syncd.model.user import RuleFolder, UserFiles
from syncd.text.front_matter import compose

from .globs import translate
from .settings import MANAGED_FOLDERS, settings_for


def user_files(tree: Tree, session: Session) -> UserFiles:
    folder, rules = settings_for(tree, session).config, RuleFolder("rules", ".md", _front)
    return UserFiles(folder, "CLAUDE.md", rules=rules, reserved=("projects", *MANAGED_FOLDERS))


def _front(rule: Rule) -> str:
    return compose({"paths": [each for glob in rule.globs for each in translate(glob)]})
