"""Works out, once for a session, all that its later events need."""

import marshal
from collections.abc import Iterable, Iterator

from syncd.adapters import ADAPTERS
from syncd.files import paths
from syncd.files.project import CONFIG, LOCAL, RULES, SOURCE, Project, find_repository, find_root
from syncd.files.tree import Disk, Tree
from syncd.layers.inventory import slots
from syncd.model.adapter import Adapter
from syncd.model.loading import Session
from syncd.model.rule import Rule
from syncd.owed.catalogue import Catalogue, Entry
from syncd.owed.meant import Meant
from syncd.owed.native import Native
from syncd.owed.remainder import keys
from syncd.secrets import redact
from syncd.text import globs

_SOURCES = (CONFIG, RULES, LOCAL, ".gitignore")


def gather(agent: str, session: Session) -> Catalogue:
    """Return the catalogue for a session that starts now. A fault leaves it empty, and says why."""
    tree, root = Disk(), find_root(session.cwd)
    catalogue = _empty(root, session)
    try:
        if _is_project(tree, root, session.home) and ADAPTERS[agent].trusts(tree, session):
            return catalogue_of(
                Meant(Project.open(root)), ADAPTERS[agent], tree, session, catalogue
            )
        catalogue.root = ""
    except Exception as error:  # Stored like a result, or every tool call would try again.
        catalogue.fault = redact(f"{type(error).__name__}: {error}")
    catalogue.watch(_SOURCES)
    return catalogue


def catalogue_of(
    meant: Meant, adapter: Adapter, tree: Tree, session: Session, into: Catalogue | None = None
) -> Catalogue:
    """Return what the agent may come to be owed. `tree` is what its own loader sees."""
    project, config = meant.project, meant.existing.config
    catalogue = into or _empty(project.root, session)
    files = meant.existing.all_files
    folders = {file.folder for file in files}
    native = Native(config.adapter(adapter.name), tree, session, project.root, folders)
    rules = meant.rules_for(adapter.name)
    if off := native.switched_off():
        rules = [rule for rule in rules if project.read(rule.text_path) not in off]
    entries = [*_entries(rules, native, project), *native.on_read()]
    catalogue.shelve(entries)
    catalogue.launch = marshal.dumps(keys(native.launch))
    catalogue.budget, catalogue.fault = config.live["budget"], redact(meant.fault)
    catalogue.guarded += (project.real(file.path) for file in files if not file.slot.suffix)
    catalogue.guarded = _without_longer(catalogue.guarded)
    if into:
        read = [entry.path for entry in entries]
        read += (rule.path for rule in (*meant.source_rules, *meant.personal))
        read += (path for path in meant.existing.unmarked)
        if meant.fault:
            read += (path for path in project.files if paths.is_within(path, SOURCE))
            read += project.walk(LOCAL)
        catalogue.watch(dict.fromkeys([*_SOURCES, *_rule_folders(read), *read]))
    return catalogue


def _empty(root: str, session: Session) -> Catalogue:
    catalogue = Catalogue(root, paths.relative(session.cwd, root))
    catalogue.slots = [path for path, (slot, _) in slots().items() if not slot.personal]
    signs = (sign for adapter in ADAPTERS.values() for sign in adapter.signs)
    catalogue.guarded = [*slots(), *signs, "/skills/"]
    return catalogue


def _without_longer(parts: list[str]) -> list[str]:
    """Return the parts of paths, less those that end in another."""
    names = set(parts)
    return [part for part in names if "/" not in part or paths.name(part) not in names]


def _is_project(tree: Tree, root: str, home: str) -> bool:
    """Whether the folder is worth listing. Without git, that could be all of a disk."""
    if find_repository(root):
        return True
    has_sign = any(tree.exists(paths.join(root, name)) for name in (SOURCE, *slots()))
    return has_sign and not paths.is_within(tree.real(home), root)


def _rule_folders(files: Iterable[str]) -> list[str]:
    """Return the folders that hold only rules. A new rule shows as a change to one of them."""
    holders = (f"/{SOURCE}/", *(f"/{path}/" for path, (slot, _) in slots().items() if slot.suffix))
    folders = {above for folder in set(map(paths.parent, files)) for above in paths.lineage(folder)}
    found = (each for each in folders if any(name in f"/{each}/" for name in holders))
    return sorted(set(found) - {SOURCE}, key=len)


def _entries(rules: Iterable[Rule], native: Native, project: Project) -> Iterator[Entry]:
    for rule in rules:
        path, text, folder = rule.text_path, rule.body, rule.folder
        if rule.paths:
            folder = globs.common_folder(rule.globs)
        elif rule.when:
            when = " ".join(rule.when.split())
            is_named = path in native.launch or when.rstrip(".") in native.launch
            if is_named or project.absolute(path) in native.listed:
                continue
            text = f"Read {path} only if this fits your task: {when}"
        name = f"{rule.path}:{path}"
        yield Entry(name, path, redact(text), folder, rule.globs, rule.personal)
