"""The skills that OpenCode lists."""

from syncd.files.tree import Tree, per_tree
from syncd.model.loading import Load, Reason, Scope, Session, Skip

from ..common.choices import holding, one_per_name
from ..common.skills import find_skills
from .settings import Settings, claude_switch, is_on


def listed_skills(tree: Tree, session: Session, settings: Settings) -> Load:
    external_folders = [".claude/skills", ".agents/skills"]
    if claude_switch(session, "SKILLS"):
        external_folders = [".agents/skills"]
    if is_on(session, "OPENCODE_DISABLE_EXTERNAL_SKILLS"):
        external_folders = []
    places = [(session.home, Scope.USER), *((each, Scope.PROJECT) for each in settings.chain)]
    folders = [
        (folder, scope, dots)
        for bases, names, dots in (
            (places, external_folders, True),
            (settings.folders, ("skill", "skills"), False),
        )
        for base, scope in bases
        for name in names
        for folder in holding(tree, [base], name)
    ]
    folders += [(path, Scope.PROJECT, False) for path in settings.skill_paths]
    return _listed(tree, tuple(folders))


@per_tree
def _listed(tree: Tree, folders: tuple[tuple[str, Scope, bool], ...]) -> Load:
    found = [
        skill
        for folder, scope, dots in folders
        for skill in find_skills(tree, folder, scope, nested=True)
        if dots or "/." not in skill.path.removeprefix(folder)
    ]
    # Of two with one name, the program keeps whichever it finishes reading last.
    chosen, skips = one_per_name(skill for skill in reversed(found) if skill.name)
    skips += [
        Skip(skill.path, Reason.SETTING, "needs a name and a description", scope=skill.scope)
        for skill in found
        if not (skill.name and skill.description)
    ]
    chosen.sort(key=lambda skill: (skill.name.lower().replace("_", " "), skill.name.swapcase()))
    return Load([skill.listing for skill in chosen if skill.description], skips)
