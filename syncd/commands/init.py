"""`syncd init`: imports what the project has, then renders."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from syncd import wording
from syncd.adapters import ADAPTERS
from syncd.adopting.importing.ignores import GITIGNORE
from syncd.adopting.importing.start import Start, start
from syncd.commands import applying
from syncd.delivery.faults import faults
from syncd.delivery.survey import Survey
from syncd.errors import UsageError
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import CONFIG, RULES, SOURCE
from syncd.files.tree import Kind
from syncd.layers.skill_places import SKILL_FILE, entries
from syncd.layers.team import ProjectFiles
from syncd.planning.decision import Decision
from syncd.views import terminal


def run(folder: str, agents: Sequence[str] | None, dry_run: bool) -> int:
    with applying.opened(folder, "init", dry_run) as job:
        project = job.project
        if project.kind(CONFIG):
            hint = "Run `syncd adopt` to take in new handwritten files, or `syncd render`."
            raise UsageError(f"{project.root} already has a {SOURCE} folder", hint)
        if project.kind(SOURCE) not in (None, Kind.FOLDER):
            raise UsageError("this is not a real folder", "Move it out of the way.", SOURCE)
        imported = start(project, agents)
        decision = imported.decision
        if decision.refusals:
            return job.refuse(decision.refusals)
        mended = [] if dry_run else list(_mended(imported))
        job.apply(decision.changes)
    findings = [each for each in decision.findings if each.severity != "note"]
    if dry_run:
        return job.conclude(findings)
    _report(imported, mended)
    if findings:
        terminal.say()
    status = job.conclude(findings)
    _section("Next", _next_steps(imported))
    return status


def _report(imported: Start, mended: Sequence[str]) -> None:
    drafts, decision = imported.intake.drafts, imported.decision
    origins = [each.path for each in imported.intake.cleared] + [
        d.origin for d in drafts if d.origin
    ]
    if origins:
        files = f"{wording.count(len(set(origins)), 'file')} ({wording.listing(origins, 3)})"
        terminal.say(f"Imported {files} as {wording.count(len(drafts), 'rule')} in {RULES}/.")
    elif drafts:
        terminal.say(f"Found no instructions, and wrote a starter rule: {drafts[0].path}")
    titles = wording.listing((each.title for each in decision.source.config.adapters), 9)
    terminal.say(f"Wrote {wording.count(len(decision.plan.outputs), 'output')} for {titles}.")
    if any(change.path == GITIGNORE for change in decision.changes):
        terminal.say(f"Added lines to {GITIGNORE}, so that every clone gets these files.")
    _section("Mended", mended)
    title = "To review: text that only some agents get. Remove `agents` from a rule to share it"
    _section(title, _rules_for_some_agents(imported))
    _section(
        f"Excluded in {CONFIG}", (f"{glob} ({why})" for glob, why in imported.excluded.items())
    )
    _section("Also", (f"{path} {remark}" for path, remark in imported.intake.remarks))


def _rules_for_some_agents(imported: Start) -> Iterator[str]:
    drafts = [draft for draft in imported.intake.drafts if draft.agents]
    first_paths = {(draft.origin, draft.agents): draft.path for draft in reversed(drafts)}
    for (origin, agents), count in Counter((d.origin, d.agents) for d in drafts).items():
        titles = wording.listing(ADAPTERS[name].title for name in agents)
        more = f" and {count - 1} more" if count > 1 else ""
        yield f"{titles}, from {origin}: {first_paths[origin, agents]}{more}"


def _mended(imported: Start) -> Iterator[str]:
    existing, decision = imported.existing, imported.decision
    survey = Survey(existing)
    remaining = faults(_in_a_clone(decision), existing, decision.plan.outputs)
    unmended = {(fault.agent.name, fault.code, fault.path) for fault in remaining}
    losses: dict[tuple[str, str], dict[str, dict[str, int]]] = {}
    for fault in faults(survey, existing, {}):
        if (fault.agent.name, fault.code, fault.path) not in unmended and fault.code != "diverged":
            starts = losses.setdefault((fault.agent.title, fault.code), {})
            starts.setdefault(fault.start, {})[fault.path] = fault.size
    for (title, code), starts in losses.items():
        worst = max(starts, key=lambda start: (sum(starts[start].values()), -len(start)))
        size, files = wording.size(sum(starts[worst].values())), wording.listing(starts[worst], 3)
        where = wording.place(worst)
        more = {path for each in starts.values() for path in each} - starts[worst].keys()
        others = f", and text of {wording.count(len(more), 'other file')}" if more else ""
        if code == "duplicated":
            yield f"{title} was getting {size} twice ({files})"
        elif code == "truncated":
            yield f"{title} was losing {size} {where} to its size limit" + others
        else:
            yield f"{title} was missing {size} {where} ({files})" + others


def _in_a_clone(decision: Decision) -> Survey:
    """Survey a clone: what only an ignored output mends is not mended for the team."""
    after, plan = decision.after, decision.plan
    if not plan.ignored:
        return decision.survey
    clone = after.after([Change(path, after.content(path), None) for path in plan.ignored])
    files = [file for file in decision.survey.existing.all_files if file.path not in plan.ignored]
    return Survey(ProjectFiles(clone, decision.source.config, files), plan.plain)


def _next_steps(imported: Start) -> Iterator[str]:
    yield f"Commit {SOURCE}/ and the outputs, and run `syncd check` in CI."
    yield f"From now on, edit {RULES}/ and run `syncd render`."
    for peer in imported.peers:
        yield f"Stop {peer.name} from generating rules: it would overwrite the outputs."
    project = imported.existing.project
    if names := [paths.name(e) for e in entries(project) if f"{e}/{SKILL_FILE}" in project.files]:
        yield f"`syncd adopt NAME` gives a skill to every agent: {wording.listing(names)}."
    yield "`syncd undo` puts everything back as it was."


def _section(title: str, lines: Iterable[str]) -> None:
    if items := list(lines):
        terminal.say()
        terminal.say(f"{title}:", "bold")
        for item in items:
            terminal.say(f"  {item}")
