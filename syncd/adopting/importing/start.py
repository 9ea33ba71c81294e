"""All that `init` decides: the config, the rules, and what becomes of the originals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import tomli_w

from syncd.adapters import ADAPTERS
from syncd.adopting.importing import ignores, ruler, rulesync
from syncd.adopting.importing.draft import Draft, name_all
from syncd.adopting.importing.handwritten import Intake, relink
from syncd.adopting.importing.importers import ProjectImporter
from syncd.adopting.importing.peers import Peer, beyond_copies
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import CONFIG, RULES, Project
from syncd.layers.bystanders import bystanders
from syncd.layers.existing import Existing
from syncd.layers.inventory import InstructionFile, agents_in_use, misnamed_files
from syncd.layers.team import ProjectFiles
from syncd.model import generated
from syncd.model.output import SHARED
from syncd.planning.decision import Decision, decide
from syncd.source.config import VERSION, Config


class Start(NamedTuple):
    decision: Decision
    intake: Intake
    existing: Existing  # The project as it was, under the new config.
    excluded: dict[str, str]
    peers: list[Peer]


def start(project: Project, agents: Sequence[str] | None, exclude: Sequence[str] = ()) -> Start:
    existing = ProjectFiles(project, Config())
    excluded = bystanders(existing) | dict.fromkeys(exclude, "as you asked")
    existing = existing.under(Config(exclude=list(excluded)))
    peers = [peer for reader in (rulesync, ruler) if (peer := reader.read(project))]
    files = [*existing.files.values(), *_misnamed(existing)]
    if not agents:
        used = {*agents_in_use(project, files), *(name for p in peers for name in p.agents)}
        agents = [name for name in ADAPTERS if name in used]
    intake = _intake(existing, files, agents, peers)
    name_all(intake.drafts, project.walk(RULES))
    relink(intake.drafts)
    project.require_checked_out(intake.cleared)
    settings = _settings(existing, agents, excluded)
    edits = [Change(draft.path, None, draft.text.encode()) for draft in intake.drafts]
    edits.append(Change(CONFIG, None, tomli_w.dumps(settings).encode()))
    lines = ignores.for_source(project, [change.path for change in edits])
    edits[:0] = ignores.for_personal_rules(project)
    decision = decide(project, [*edits, *intake.cleared])
    # Text that every clone has today must not move into a file that git ignores.
    replaced = {change.path for change in intake.cleared}
    unborn = {path for path in decision.plan.ignored if path in replaced or not project.kind(path)}
    opened = ignores.for_outputs(decision.after, unborn, by_name=bool(peers)) if unborn else {}
    if opening := ignores.appended(project, lines + [x for each in opened.values() for x in each]):
        listing = project.listing._replace(untracked=project.listing.untracked.union(opened))
        decision = decide(replace(project, listing=listing), [*opening, *edits, *intake.cleared])
    return Start(decision, intake, existing.under(decision.source.config), excluded, peers)


def _misnamed(existing: Existing) -> list[InstructionFile]:
    """Return the misnamed files. Where the disk ignores case, each goes by its proper name."""
    project, found = existing.project, []
    for file in misnamed_files(project):
        proper = paths.join(file.folder, file.slot.path)
        listed = project.tree.names(project.absolute(paths.parent(proper)))
        is_same = project.kind(proper) and paths.name(proper) not in listed
        if not existing.is_elsewhere(file.path):
            found.append(file._replace(path=proper) if is_same else file)
    return found


def _intake(
    existing: Existing, files: Sequence[InstructionFile], agents: Sequence[str], peers: list[Peer]
) -> Intake:
    intake = Intake([draft for peer in peers for draft in peer.drafts if draft.body])
    intake.remarks += [remark for peer in peers for remark in peer.remarks]
    importer = ProjectImporter(existing, intake)
    for draft in intake.drafts:
        if not (draft.paths or draft.when or draft.agents):
            importer.known(draft.folder).add(draft.body)
    ours = []
    for file in files:
        if file.agent and file.agent not in agents:
            intake.remarks.append((file.path, f"is left alone: {file.agent} is not enabled"))
        elif file.slot.personal:
            intake.remarks.append((file.path, "is left alone: it is personal (see `syncd adopt`)"))
        else:
            ours.append(file)
    visible = {file.path for file in ours} & existing.project.files
    visible |= {file.path for file in ours if file.path not in existing.files}
    found = importer.read(file for file in ours if file.path in visible)
    # An ignored file is someone's own, unless it is nothing but a peer's output.
    hidden = importer.read(file for file in ours if file.path not in visible) if peers else []
    rests = beyond_copies(hidden, peers)
    copies = [each for each in rests if not (each.text or each.include or each.clearing.after)]
    importer.take([*beyond_copies(found, peers), *copies])
    left = {file.path for file in ours} - visible - {each.file.path for each in copies}
    intake.remarks += [(path, "is left alone: git ignores it") for path in sorted(left)]
    has_text = existing.project.walk(RULES) or any(change.after for change in intake.cleared)
    if not intake.drafts and not has_text:
        intake.drafts.append(Draft("", "overview", generated.text("starter"), numbered=True))
    return intake


def _settings(
    existing: Existing, agents: Sequence[str], excluded: dict[str, str]
) -> dict[str, Any]:
    settings: dict[str, Any] = {"version": VERSION, "agents": list(agents)}
    if excluded:
        settings["exclude"] = list(excluded)
    project = existing.project
    shared = [file for file in existing.files.values() if file.path in project.files]
    pairs = [(file.path, paths.join(file.folder, SHARED)) for file in shared if file.slot.twin]
    linked = [project.real(a) == project.real(b) for a, b in pairs if project.kind(b) is not None]
    if any(linked) and sum(linked) * 2 >= len(linked):
        settings["twin"] = "link"
    for file in shared:
        if file.slot.option and not file.folder and file.agent in agents and file.agent:
            settings[file.agent] = {file.slot.option: True}
    return settings
