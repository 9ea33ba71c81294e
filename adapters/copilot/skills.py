"""The skills that Copilot CLI lists."""

import re
from collections.abc import Iterator

from syncd.files import paths
from syncd.files.tree import MAX_DEPTH, Tree, per_tree
from syncd.model.loading import Load, Reason, Scope, Session, Skip

from ..common import yaml_head
from ..common.choices import holding, one_per_name
from ..common.front_matter import split
from ..common.git import folders_between, git_root
from ..common.skills import SKILL_FILE, Skill, read_skill
from .imports import file_text

FOLDERS = (".github/skills", ".agents/skills", ".claude/skills")
_NAME = re.compile(r"[A-Za-z0-9][\w. -]*", re.ASCII)

Group = tuple[tuple[str, ...], Scope]  # Folders whose skills are listed together, by name.


def listed_skills(tree: Tree, session: Session, own: str) -> Load:
    chain = folders_between(git_root(tree, session.cwd) or "/", session.cwd)[::-1]
    groups: list[Group] = [
        (found, Scope.PROJECT)
        for name in FOLDERS
        for folders in (chain[:1], chain[1:])
        if (found := holding(tree, folders, name))
    ]
    groups.append(((f"{own}/skills",), Scope.USER))
    if not session.env.get("COPILOT_HOME"):
        groups.append(((paths.join(session.home, ".agents/skills"),), Scope.USER))
    return _listed(tree, tuple(groups), holding(tree, chain, ".claude/commands"))


@per_tree
def _listed(tree: Tree, groups: tuple[Group, ...], commands: tuple[str, ...]) -> Load:
    found: list[Skill] = []
    skips: list[Skip] = []
    for folders, scope in groups:
        group = []
        for path in (path for folder in folders for path in _files(tree, folder, set())):
            if skill := _skill(tree, path, scope):
                group.append(skill)
            else:
                cause = "needs valid front matter and a plain name"
                skips.append(Skip(path, Reason.SETTING, cause, scope=scope))
        found += sorted(group, key=lambda skill: skill.name)
    for path in (f"{folder}/{name}" for folder in commands for name in tree.children(folder)):
        if path.endswith(".md") and (command := read_skill(tree, path)).description:
            found.append(command._replace(name=command.name or paths.name(path)[:-3]))
    chosen, repeats = one_per_name(found)
    return Load([skill.listing for skill in chosen if skill.is_for_the_model], skips + repeats)


def _files(tree: Tree, folder: str, seen: set[str]) -> Iterator[str]:
    """Yield skills at any depth, but none inside another."""
    if (real := tree.real(folder)) in seen or folder.count("/") > MAX_DEPTH:
        return
    seen.add(real)
    if tree.is_file(own := paths.join(folder, SKILL_FILE)):
        yield own
        return
    for name in tree.children(folder):
        if not name.startswith("."):
            yield from _files(tree, paths.join(folder, name), seen)


def _skill(tree: Tree, path: str, scope: Scope) -> Skill | None:
    head, body = split(file_text(tree, path) or "")
    if head is None or yaml_head.parse(head) is None:
        return None
    skill = read_skill(tree, path, scope)
    name = skill.name or skill.folder_name
    opening = [line for line in body.splitlines() if line.strip() and not line.startswith("#")][:3]
    description = skill.description or " ".join(opening)
    return skill._replace(name=name, description=description) if _NAME.fullmatch(name) else None
