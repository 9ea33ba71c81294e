"""Plans the personal outputs with the team's steps, and adds them to the team's plan.

Nothing here reaches back into the team's outputs, and no personal fault holds them up.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from syncd import fixes
from syncd.adapters import ADAPTERS
from syncd.artefacts import letter_case
from syncd.artefacts.instructions import empty_folders, idle, naming, places
from syncd.artefacts.instructions.personal_layout import PersonalLayout
from syncd.artefacts.instructions.step import Step
from syncd.artefacts.plan import Plan
from syncd.checks import leak
from syncd.files.change import Change
from syncd.files.project import LOCAL, Project
from syncd.files.tree import Content, Kind, Overlay
from syncd.fixes import Fix, Hint
from syncd.layers import exposure
from syncd.layers.existing import Existing
from syncd.layers.inventory import InstructionFile, classify
from syncd.layers.personal_source import IGNORE_FILE, ignore_file, read_local
from syncd.layers.privacy import BORROWED, holds_personal
from syncd.model.adapter import Slot
from syncd.model.findings import Finding
from syncd.model.output import Output
from syncd.storage import shelters
from syncd.storage.drift import RENDER
from syncd.storage.marked import Document, without_markers
from syncd.writing.excluding import Section

_FIXED = {
    path: (data, adapter)
    for adapter in ADAPTERS.values()
    for path, data in adapter.personal().fixed_files.items()
}


def extended(team: Plan, discard: Callable[[str], bool]) -> Plan:
    existing = team.layout.existing
    standing = [*team.standing, *exposure.tracked(existing)]
    if existing.project.team_only:
        return replace(team, standing=standing)
    mine = Planner(existing, discard).run()
    return replace(
        team,
        outputs=team.outputs | mine.outputs,
        changes=team.changes + mine.changes,
        mended=team.mended + mine.mended,
        discarded=team.discarded + mine.discarded,
        standing=standing + mine.standing,
        plain=team.plain | mine.plain,
        personal=mine,
    )


class _Files(Existing):
    """Personal files only. A borrowed one shows just the instructions in it."""

    def __init__(self, project: Project, team: Existing, candidates: Iterable[str]) -> None:
        super().__init__(project, team.config)
        self._candidates = candidates

    @cached_property
    def all_files(self) -> list[InstructionFile]:
        found = (_described(path) for path in sorted(self._candidates) if self.project.kind(path))
        return [file for file in found if file and file.slot.personal]


def _described(path: str) -> InstructionFile | None:
    if path in BORROWED:
        return InstructionFile(path, "", Slot(path, personal=True), BORROWED[path].name)
    return classify(path)


class Planner:
    def __init__(self, team: Existing, discard: Callable[[str], bool]) -> None:
        self.team, self.real, self.discard = team, team.project, discard
        self.local = read_local(self.real)
        self.closed: dict[str, tuple[str, Hint]] = {}  # Where no text may go: cause and cure.
        self._blocked: set[str] = set()  # Those of them that must not even be read.

    def run(self) -> Plan:
        local, real = self.local, self.real
        bare = PersonalLayout(Existing(local.project, self.team.config), local)
        items = list(bare.outputs())
        wanted = naming.by_path([item for item in items if isinstance(item, Output)])
        # Git does not list what lies in a folder that it ignores.
        listed = Section(real.git).read() if real.git.in_repository else set()
        there = {path for path, file in self.team.files.items() if file.slot.personal}
        there |= {p for p in (*BORROWED, *_FIXED, *filter(_described, listed)) if real.kind(p)}
        candidates = sorted({*wanted, *letter_case.without_other_spellings(real, there, wanted)})
        self._close(bare, candidates)
        files = _Files(self._view(candidates, wanted), self.team, candidates)
        plan = Plan(PersonalLayout(files, local))
        plan.outputs = {path: each for path, each in wanted.items() if path not in self.closed}
        secrets = leak.refusals(local.project, bare.existing, local.rules, [])
        faults = [*local.faults, *(each._replace(blocks=False) for each in secrets)]
        clashes = letter_case.collisions(wanted)
        faults += (each._replace(blocks=False) for each in clashes)
        plan.standing += [*local.findings, *faults, *idle.unread(bare), *bare.partial_imports()]
        plan.standing += (each._replace(blocks=False) for each in empty_folders.findings(bare))
        refused = [path for path in wanted if path in self.closed]
        plan.standing += [f for f in items if isinstance(f, Finding) and f.path not in refused]
        plan.standing += map(self._undeliverable, refused)
        for path in candidates:
            if self._is_reachable(path) and (not faults or path in self.closed):
                self._step(plan, path)
        plan.changes = [each for change in plan.changes if (each := self._on_disk(change))]
        self._cover(plan, candidates)
        self._shelter(plan, candidates)
        if unsheltered := self._unsheltered(plan):
            message = "a rename or a pulled `!` pattern could make git add this personal file"
            moves = [f for f in plan.mended if f.code == "exposed"]
            plan.mended = moves or [
                Finding("exposed", unsheltered[0], message, RENDER, ceiling="warning")
            ]
        if local.inherited.issuperset(rule.path for rule in local.rules):
            # A new worktree is not at fault for having no outputs yet.
            new = {change.path for change in plan.changes if change.before is None}
            plan.mended = [
                f._replace(ceiling="warning") if f.path in new else f for f in plan.mended
            ]
        return plan

    def _close(self, layout: PersonalLayout, candidates: list[str]) -> None:
        real = self.real
        for path, finding in places.obstacles(layout, map(Output, candidates)).items():
            self.closed[path] = f"{finding.path}: {finding.message}", finding.fix
        self._blocked = set(self.closed)
        self.closed |= exposure.barred(real, [p for p in candidates if p not in self.closed])
        for path in (path for path in candidates if path not in self.closed):
            if real.kind(path) is Kind.LINK:
                self.closed[path] = "this is a symlink", "Move its text to a personal rule."
            elif path in BORROWED and path in real.files and not self._is_mine(path):
                hint = f"If it is yours alone, add {path} to .git/info/exclude, and render again."
                self.closed[path] = "git would add this file, so it may be the team's", hint

    def _view(self, candidates: list[str], wanted: dict[str, Output]) -> Project:
        """The project with each file as the steps must see it."""
        project, shown = self.local.project, dict[str, Content | None]()
        for path in filter(self._is_reachable, candidates):
            if not isinstance(data := project.content(path), bytes):
                continue
            try:
                text = BORROWED[path].personal().unwrap(data) if path in BORROWED else data
            except ValueError as error:
                self.closed[path] = f"this file cannot be read ({error})", "Mend it."
                text = None
            output = wanted.get(path)
            if output and output.blocks and text == plain(Document.of(output), path):
                text = None  # As `eject` left it.
            shown[project.absolute(path)] = text
        return replace(project, tree=Overlay(project.tree, shown))

    def _is_reachable(self, path: str) -> bool:
        is_file = path not in self._blocked and self.real.kind(path) in (None, Kind.FILE)
        return is_file and path not in self.real.listing.tracked

    def _is_mine(self, path: str) -> bool:
        content = self.real.content(path)
        if path in _FIXED:
            return content == _FIXED[path][0]
        return holds_personal(path, content) and (
            path in BORROWED or self.team.document(path).marked
        )

    def _step(self, plan: Plan, path: str) -> None:
        step = Step(plan, path, self.discard(path), keep_format=True)
        if path in _FIXED:
            step.settle_fixed(_FIXED[path][0])
        else:
            step.settle_document()

    def _on_disk(self, change: Change) -> Change | None:
        """None for an edit that is held where nothing may be written."""
        if change.path in self.closed and change.after is not None:
            return None
        before, after = self.real.content(change.path), change.after
        if change.path in BORROWED:
            after = BORROWED[change.path].personal().wrap(as_bytes(before), as_bytes(after))
        return change._replace(before=before, after=after, private=True)

    def _cover(self, plan: Plan, candidates: list[str]) -> None:
        """Has git ignore what it would add now."""
        real, changed = self.real, {change.path for change in plan.changes}
        loose = [p for p in real.walk(LOCAL) if p in real.listing.untracked and p != IGNORE_FILE]
        cover = ignore_file(real) if real.kind(LOCAL) else []
        plan.changes[:0] = cover
        message = "git would add this personal file"
        hint: Hint
        if cover:
            plan.mended += [Finding("exposed", path, message, RENDER) for path in loose]
        else:
            hint = f"Leave only the line `*` in {IGNORE_FILE}."
            plan.standing += [Finding("exposed", path, message, hint) for path in loose]
        for path in (path for path in candidates if path in real.listing.untracked):
            if path in self.closed:
                if self._is_mine(path) and path not in _FIXED:
                    found = plan.mended if path in changed else plan.standing
                    hint = RENDER if path in changed else self.closed[path][1]
                    found.append(Finding("exposed", path, self.closed[path][0], hint))
            elif self._is_mine(path) or (path in plan.outputs and path not in _FIXED):
                plan.mended.append(Finding("exposed", path, message, RENDER))
            elif self.local.rules and path in self.team.files:  # Such as a CLAUDE.local.md.
                plan.mended.append(Finding("exposed", path, message, RENDER, ceiling="warning"))
            else:
                continue
            if path not in changed and path not in self.closed:
                content = real.content(path)
                plan.changes.append(Change(path, content, content, private=True))

    def _unsheltered(self, plan: Plan) -> list[str]:
        """Return the outputs whose text moves to a safer place. Such a move is no drift."""
        files = plan.layout.existing.files.values()
        return [
            file.path
            for file in files
            if file.slot.bare
            and any(block.kind == "rule" for block in self.team.document(file.path).blocks)
        ]

    def _shelter(self, plan: Plan, candidates: list[str]) -> None:
        """Put an ignore file beside the personal text before it is written, and remove it after."""
        real, after = self.real, {change.path: change.after for change in plan.changes}
        groups: dict[str, list[str]] = {}
        for path in filter(exposure.needs_shelter, candidates):
            holds_text = holds_personal(path, after.get(path, real.content(path)))
            files = groups.setdefault(shelters.shelter_of(path), [])
            if holds_text and path not in self.closed:
                files.append(path)
        for path, files in groups.items():
            now = real.content(path)
            wanted = shelters.content(path, files) if files else None
            if now != wanted and exposure.is_ours_to_write(real, path):
                change = Change(path, now, wanted, private=True)
                plan.changes.insert(0 if files else len(plan.changes), change)

    def _undeliverable(self, path: str) -> Finding:
        file, (cause, cure) = _described(path), self.closed[path]
        title = ADAPTERS[file.agent].title if file and file.agent else _FIXED[path][1].title
        if path in self.real.listing.tracked:
            sentence = "Unless the team needs the file, run {}. Else put your rules in the "
            cure = Fix(sentence + "user-level instructions of {}.", fixes.untrack(path), title)
        message = f"{title} does not get the personal rules that need this file: {cause}"
        return Finding("undeliverable", path, message, cure)


def as_bytes(content: Content | None) -> bytes | None:
    return content if isinstance(content, bytes) else None


def plain(document: Document, path: str) -> bytes:
    file = _described(path)
    return without_markers(document, at_root=not (file and file.folder))
