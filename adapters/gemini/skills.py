"""The skills that Gemini CLI lists."""

from syncd.files.tree import Tree, per_tree
from syncd.model.loading import Load, Reason, Scope, Skip

from ..common.choices import holding, one_per_name
from ..common.skills import SKILL_FILE, Skill, find_skills, read_skill
from .settings import Settings

FOLDERS = (".gemini/skills", ".agents/skills")


def listed_skills(tree: Tree, settings: Settings) -> Load:
    """Return the listings. A project's skills are found only in the start folder."""
    folders = tuple(
        (folder, scope)
        for base, scope in ((settings.home, Scope.USER), (settings.workspace[0], Scope.PROJECT))
        for name in FOLDERS
        for folder in holding(tree, [base], name)
    )
    return _listed(tree, folders, settings.skills_off) if settings.skills_on else Load()


@per_tree
def _listed(tree: Tree, folders: tuple[tuple[str, Scope], ...], off_names: frozenset[str]) -> Load:
    found: list[Skill] = []
    for folder, scope in folders:
        if tree.is_file(top_file := f"{folder}/{SKILL_FILE}"):
            found.append(read_skill(tree, top_file, scope))
        named = reversed(find_skills(tree, folder, scope))
        found += [skill for skill in named if not skill.folder_name.startswith(".")]
    load, usable = Load(), []
    for skill in found:
        if not {"name", "description"} <= skill.keys.keys():
            cause = "needs a name and a description"
        elif skill.name.lower() in off_names:
            cause = "turned off by `skills.disabled`"
        else:
            usable.append(skill)
            continue
        load.skips.append(Skip(skill.path, Reason.SETTING, cause, scope=skill.scope))
    load.skips += one_per_name(reversed(usable))[1]
    # The last of a name takes the place of the first.
    load.pieces = [skill.listing for skill in {skill.name: skill for skill in usable}.values()]
    return load
