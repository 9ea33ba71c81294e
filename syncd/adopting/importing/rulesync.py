"""rulesync's source: `rulesync.jsonc` and `.rulesync/rules/`."""

import re
from typing import Any

from syncd.adapters import read_json
from syncd.adopting.importing.draft import Draft
from syncd.adopting.importing.peers import Peer, agents_named, text_of
from syncd.errors import InputError
from syncd.files import paths
from syncd.files.project import Project
from syncd.text import front_matter, globs, markdown
from syncd.text.toml import MAX_NESTING

SOURCE = ".rulesync"
_RULES = f"{SOURCE}/rules"
_BOILERPLATE = re.compile(
    r"\APlease also reference the following .*\n+(?:(?:rules\[|[ <@]).*\n+)*"
    r"|^# Additional Conventions Beyond the Built-in Functions\n+As this project's AI .*\n*"
    r"(?:## Simulated .*\n(?:(?!# |## (?!Simulated)).*\n)*)*",
    re.MULTILINE,
)
_EVERYTHING = {"*", "**", "**/*"}
_TAKEN = {"root", "localRoot", "targets", "description", "globs"}
_TAKEN |= {"agentsmd.subprojectPath", "cursor.alwaysApply", "cursor.description"}
_OWN_GLOBS = ("claudecode.paths", "cursor.globs")


def read(project: Project) -> Peer | None:
    files = [path for path in project.walk(_RULES) if path.endswith(".md")]
    if not files:
        return None
    settings = read_json(project.tree, project.absolute("rulesync.jsonc"))
    peer = Peer("rulesync", _BOILERPLATE, agents=agents_named(settings.get("targets") or ()))
    auto = settings.get("deriveSubprojectPathFromGlobs") is True
    for path in sorted(files, key=lambda path: ("/.curated/" in path, path)):
        if (text := text_of(project, path)) is None:
            peer.remarks.append((path, "is not taken over: the team does not share it"))
        elif draft := _draft(peer, path, text, auto):
            peer.drafts.append(draft)
    others = [name for name in project.tree.children(project.absolute(SOURCE)) if name != "rules"]
    peer.remarks += [(f"{SOURCE}/{name}", "is not taken over") for name in others]
    for key in ("outputRoots", "inputRoots"):
        if settings.get(key) not in (None, ["."]):
            peer.remarks.append(("rulesync.jsonc", f"`{key}` is not taken over"))
    return peer


def _draft(peer: Peer, path: str, text: str, auto: bool) -> Draft | None:
    parts = front_matter.split(text)
    keys = _keys(parts.keys, path)
    targets = _strings(keys.get("targets", ["*"]))
    agents = () if {"*", "agentsmd"} & set(targets) else tuple(agents_named(targets))
    is_ours = bool(agents or {"*", "agentsmd"} & set(targets))
    if why := _why_not(keys) if is_ours else "it is for other agents only":
        peer.remarks.append((path, f"is not taken over: {why}"))
        return None
    name = paths.relative(path, _RULES).removesuffix(".md").replace(".curated/", "curated/")
    draft = Draft(path, name, markdown.trim(parts.body), agents=agents)
    draft.description = " ".join(str(keys.get("description") or "").split())
    if keys.get("root"):
        draft.numbered = True
    else:
        _scope(peer, draft, keys, auto)
    if dropped := [key for key in keys if key not in _TAKEN and key not in _OWN_GLOBS]:
        peer.remarks.append((path, f"loses the keys {', '.join(dropped)}"))
    return draft


def _why_not(keys: dict[str, Any]) -> str:
    """Return why no rule could stand for the file without reaching further, or ""."""
    scope = [glob for key in ("globs", *_OWN_GLOBS) for glob in _strings(keys.get(key))]
    if keys.get("localRoot"):
        return "it is personal"
    if negation := next((glob for glob in scope if glob.startswith("!")), ""):
        return f"the source cannot say `{negation[:60]}`"
    if set(_strings(keys.get("copilot.excludeAgent"))) - {"code-review"}:
        return "its `excludeAgent` keeps it from coding agents"
    return ""


def _scope(peer: Peer, draft: Draft, keys: dict[str, Any], auto: bool) -> None:
    common = _strings(keys.get("globs"))
    scope = list(dict.fromkeys(common + [g for key in _OWN_GLOBS for g in _strings(keys.get(key))]))
    if any(set(_strings(keys[key])) != set(common) for key in _OWN_GLOBS if key in keys):
        peer.remarks.append((draft.origin, "had other globs for some agents, and now has all"))
    # Most agents match a glob with no slash in any folder.
    scope = [glob if "/" in glob else f"**/{glob}" for glob in scope]
    scope = [] if _EVERYTHING & set(scope) else [glob.removeprefix("./") for glob in scope]
    folder = str(keys.get("agentsmd.subprojectPath", "auto" if auto else "") or "")
    if folder == "auto":
        folder = globs.common_folder([glob.lstrip("/") for glob in scope])
    folder = paths.resolve("", folder)
    inside = globs.escape(folder) + "/"
    if folder and not paths.escapes(folder) and all(glob.startswith(inside) for glob in scope):
        draft.folder, scope = folder, [glob.removeprefix(inside) for glob in scope]
    draft.paths = () if {"**", "**/*"} & set(scope) else tuple(scope)


def _keys(text: str, path: str) -> dict[str, Any]:
    """Return the front matter, with an agent's block flattened to keys such as `cursor.globs`."""
    import yaml

    try:
        if len(text) > front_matter.MAX_FRONT_MATTER:
            raise yaml.YAMLError("it is larger than 64 KiB, the limit")
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > MAX_NESTING:
                raise yaml.YAMLError("aliases (`*name`) and deep nesting are not allowed")
        values = yaml.load(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        cause = f"the front matter is not valid YAML: {getattr(error, 'problem', error)}"
        raise InputError(cause, "Put each glob in quotes.", path) from None
    keys: dict[str, Any] = {}
    for key, value in values.items() if isinstance(values, dict) else ():
        inner = value if isinstance(value, dict) else None
        keys |= {f"{key}.{k}": v for k, v in inner.items()} if inner else {str(key): value}
    return keys


def _strings(value: object) -> list[str]:
    if isinstance(value, list):
        return [str(each) for each in value]
    return [str(value)] if value else []
