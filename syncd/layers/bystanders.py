"""Instruction files that are not meant for work on this project."""

import os
import re
from collections.abc import Iterator

from syncd.adapters import ADAPTERS, SETTINGS_FOLDERS
from syncd.files import paths
from syncd.files.folders import home_folder
from syncd.files.project import Project
from syncd.files.tree import Disk
from syncd.layers.existing import Existing
from syncd.layers.inventory import misnamed_files
from syncd.model.loading import Session
from syncd.text import globs

_KINDS = {
    "another tool's source": r"\.ruler|\.rulesync|\.ai-rulez",
    "test fixtures": r"_*(test[-_]?)?fixtures?_*|__snapshots__|test[-_]?data|goldens?",
    "vendored code": r"_?vendor(ed)?|third[-_]?party|node_modules",
    "a project template": r".*\{\{.*\}\}.*|boilerplates?|skeletons?",
}
_TEMPLATES = re.compile(r"_?(project[-_])?(templates?|scaffolds?|starters?)([-_].+)?")
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "_gitignore", "gitignore")


def bystanders(existing: Existing) -> dict[str, str]:
    """Return a glob for each folder that holds such files, and what the folder is."""
    project = existing.project
    files = [*existing.all_files, *misnamed_files(project)]
    found = {}
    for folder in sorted({file.folder for file in files if file.path in project.files}):
        for each in paths.lineage(folder)[1:]:
            if kind := _kind(project, each, folder):
                found[f"{globs.escape(each)}/**"] = kind
                break
        else:
            if paths.name(folder) in SETTINGS_FOLDERS:
                own = (file.path for file in files if file.folder == folder)
                found |= {globs.escape(path): "an agent's settings" for path in own}
    user_level = set(_user_level(project))
    for path in (file.path for file in files if "/" in file.path and file.path in project.files):
        if not user_level.isdisjoint(paths.lineage(path)):
            found[globs.escape(path)] = "your instructions for every project"
    return {globs.printable(glob): kind for glob, kind in found.items()}


def _user_level(project: Project) -> Iterator[str]:
    """Yield the agents' user-level files and folders, which a repository of dotfiles holds."""
    session = Session(project.root, home_folder(), os.environ)
    disk = Disk()
    for adapter in ADAPTERS.values():
        if own := adapter.user_files(disk, session):
            names = (own.main, *own.others, *([own.rules.name] if own.rules else ()))
            real = (disk.real(paths.join(own.folder, name)) for name in names)
            yield from filter(None, map(project.relative, real))


def _kind(project: Project, folder: str, home: str) -> str | None:
    """Return what `folder` is, going by an instruction file in `home`, at or below it."""
    name = paths.name(folder).lower()
    if paths.join(folder, "SKILL.md") in project.files:
        return "a skill"
    if _TEMPLATES.fullmatch(name):
        # A file directly in `templates/` is about the templates, unless that folder is one itself.
        below = paths.lineage(home)[folder.count("/") + 1 :]
        is_project = any(paths.join(f, m) in project.files for f in below for m in _MANIFESTS)
        in_code = re.search(r"(^|/)(src|app|lib)/", folder)  # Templates of pages or of mail.
        if is_project or (not in_code and (home != folder or name in ("template", "scaffold"))):
            return "a project template"
    return next((kind for kind, names in _KINDS.items() if re.fullmatch(names, name)), None)
