"""One turn for one project: plan as every command does, and write if a person's work asks it."""

import os
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from syncd import wording
from syncd.artefacts.instructions import places
from syncd.daemon import absence, cause
from syncd.daemon.cause import Baseline
from syncd.daemon.checkout import Checkout
from syncd.daemon.condition import Condition, Problem, State, broken, waiting
from syncd.daemon.interest import UNSURE, Interest, could_matter, in_source, stamp
from syncd.errors import Refusal, SyncdError
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import CONFIG, LOCAL, SOURCE, Project
from syncd.files.tree import Disk, Kind
from syncd.layers.folders import source_folder
from syncd.layers.privacy import main_root
from syncd.model.findings import Finding
from syncd.planning.decision import Decision, decide
from syncd.writing import journal
from syncd.writing.writer import Writer, writing

_URGENT = ("hidden", "truncated", "unmanaged", "edited")  # Worth a word even as warnings.
_CLOCK_SLACK = 2 * 10**9  # File times can be this coarse, in nanoseconds.
_MOST_PROBLEMS = 20


@dataclass
class Step:
    """What is known before a turn, and after it."""

    root: str
    interest: Interest = field(default_factory=Interest)
    baseline: Baseline = field(default_factory=Baseline)
    condition: Condition | None = None  # None if git got in between, and the turn must be redone.
    done: list[str] = field(default_factory=list)  # For the log.
    notices: list[str] = field(default_factory=list)  # From the writer, for a person.
    retry: bool = False  # The failure may pass with no file changing.


def take(step: Step) -> Step:
    if (root := step.root) == source_folder():
        from syncd.daemon import user_step as turn

        return turn.take(step)
    stamps = {path: stamp(f"{root}/{path}") for path in step.interest.stamps}
    step.interest = replace(step.interest, stamps=stamps)
    if absent := absence.of_project(root):
        step.condition = absent
        return step
    try:
        with writing(root, recover=False) as writer:
            if journal.interrupted(root):
                writer.recover()
            _Turn(step, writer).run()
            step.notices += writer.recovered
    except SyncdError as error:
        problem = Problem("error", error.message, error.hint, error.path, error.line)
        step.condition = absence.of_project(root) or broken(problem)  # `eject` may have just run.
        step.retry = isinstance(error, Refusal) or not error.path
    return step


class _Turn:
    def __init__(self, step: Step, writer: Writer) -> None:
        self.step, self.writer, self.began = step, writer, time.time_ns()
        self.index = Checkout(step.root).index_stamp()
        self.project = Project.open(step.root)
        self.inherited = _inherited(self.project)
        self.left = self.project  # As this turn leaves it.

    def run(self) -> None:
        step, project = self.step, self.project
        source = _source_files(project)
        if project.listing.unmerged:
            step.condition = waiting("a merge", "Resolve the conflicts, and `git add` the files.")
            return
        try:
            decision = decide(project)
        except SyncdError as error:
            self._note({*source, *step.interest.stamps, *filter(None, [error.path])})
            raise
        ours = {*source, *_texts(decision), *_outputs(decision)}
        step.condition, declined = self._settle(decision, ours)
        if step.condition is None:
            return
        if self.left is not project:
            self.writer.recover()
            ours.update(_source_files(self.left))
        step.baseline = Baseline(
            project.git.commit("HEAD"), cause.digests(self.left, ours), declined
        )
        files = {*ours, *(file.path for file in decision.plan.layout.existing.all_files)}
        folders = (rule.folder for rule in decision.source.rules)  # Stamped while they are absent.
        self._note({*files, *_settings(decision, files), *folders})

    def _settle(self, decision: Decision, ours: set[str]) -> tuple[Condition | None, bool]:
        """Also gives whether changes were left unmade because they are nobody's doing."""
        project, conflicts = self.project, list[Finding]()
        edited = {each.path for each in decision.plan.standing if each.code == "edited"}
        adopts = bool(edited) and decision.source.config.on_edit == "adopt"
        wanted = (bool(decision.changes) and not decision.refusals) or adopts
        allowed = wanted and cause.is_a_persons(project, ours, self.step.baseline)
        command, done = "render", list[str]()
        only = {*cause.uncommitted(project, edited)} if allowed and adopts else set()
        if adopts and (only := only | project.ignored(edited)):
            from syncd.adopting.adoption import adoption

            taken = adoption(decision.plan, only, None)
            if not (conflicts := taken.conflicts):
                adopted = decide(project, taken.edits, taken.settled.__contains__)
                if not (conflicts := adopted.refusals):
                    decision, command, done = adopted, "adopt", taken.done
        shared = {change.path for change in decision.changes if not change.private}
        stale = set() if allowed else shared - project.ignored(shared)
        checkout = Checkout(project.root)
        if checkout.operation() or checkout.is_stirring() or checkout.index_stamp() != self.index:
            return None, False
        standing = [*decision.refusals, *conflicts, *decision.graded(decision.standing)]
        if decision.refusals:
            return condition_of(standing), not allowed and self.step.baseline.declined
        if stale:
            return condition_of(standing, _stale(stale)), True
        if vanished := _vanished_folders(decision, self.step.interest.stamps):
            return condition_of(standing, *vanished), False
        if decision.changes:
            outcome = self.writer.apply(command, decision.changes)
            self.left = decision.after
            self.step.notices += outcome.notices
            if made := [each for each in decision.changes if each.path not in outcome.raced]:
                self.step.done += [*done, *_told(made)]
        return condition_of(standing), adopts and not allowed

    def _note(self, files: Iterable[str]) -> None:
        """Stamps the files, but not one that is no longer as this turn saw or left it."""
        project, disk = self.left, Disk()
        stamps: dict[str, int | None] = {}
        for path in {*files, CONFIG}:
            file = project.absolute(path)
            if paths.escapes(path) or project.kind(path) is Kind.FOLDER:
                continue
            stamps[path] = stamp(file)
            suspect = self._is_recent(file) and path not in project.listing.sparse
            if suspect and disk.content(file) != project.content(path):
                stamps[path] = UNSURE
        ignored = frozenset(path[:-1] for path in project.listing.ignored if path.endswith("/"))
        trees = (path for path in _in_source(project) if project.kind(path) is Kind.FOLDER)
        hidden = frozenset(folder for folder in ignored if not in_source(folder))
        self.step.interest = Interest(stamps | self.inherited, frozenset(trees), hidden)

    def _is_recent(self, file: str) -> bool:
        try:
            return os.lstat(file).st_ctime_ns > self.began - _CLOCK_SLACK
        except (OSError, ValueError):
            return True


def _in_source(project: Project) -> list[str]:
    names = project.tree.names(project.absolute(SOURCE))
    return [path for name in names if in_source(path := paths.join(SOURCE, name))]


def _source_files(project: Project) -> set[str]:
    found = (file for path in _in_source(project) for file in (path, *project.walk(path)))
    files = {path for path in found if could_matter(path) and project.kind(path) is not Kind.FOLDER}
    return _with_targets(project, files)


def _inherited(project: Project) -> dict[str, int | None]:
    """The stamps of the personal rules that a linked worktree has from its main checkout."""
    main = main_root(project)
    walked = os.walk(paths.join(main, LOCAL)) if main else ()
    files = (paths.join(folder, name) for folder, _, names in walked for name in ("", *names))
    return {project.relative(file): stamp(file) for file in files}


def _texts(decision: Decision) -> set[str]:
    return _with_targets(decision.before, {r.include for r in decision.source.rules if r.include})


def _with_targets(project: Project, files: set[str]) -> set[str]:
    links = [path for path in files if project.real(path) != path]
    targets = (end for path in links for end in (*places.hops(project, path), project.real(path)))
    return files | {path for path in targets if not paths.escapes(path)}


def _outputs(decision: Decision) -> set[str]:
    copied = (copy.path(name) for copy in decision.plan.skills for name in copy.found)
    return {*decision.plan.outputs, *copied, *(change.path for change in decision.changes)}


def _settings(decision: Decision, files: Collection[str]) -> Iterable[str]:
    """Git's and the agents' own, in the folders where they can bear on instructions."""
    project = decision.before
    signs = [sign for adapter in decision.source.config.adapters for sign in adapter.signs]
    above = {each for parent in {*map(paths.parent, files)} for each in paths.lineage(parent)}
    named = (paths.join(folder, name) for folder in above for name in (".gitignore", ".gitmodules"))
    own = (paths.join(folder, sign) for folder in decision.survey.files for sign in signs)
    return [path for path in (*named, *own) if project.kind(path)]


def _vanished_folders(decision: Decision, known: Collection[str]) -> list[Problem]:
    """A render would make a renamed folder again, and take its rules from the code that moved."""
    project = decision.before
    written = (each.path for each in decision.changes if each.after is not None)
    homeless = [path for path in written if not project.kind(paths.parent(path))]
    committed = project.git.blobs([f"HEAD:./{path}" for path in homeless])
    pairs = zip(homeless, committed, strict=True)
    gone = {paths.parent(path) for path, blob in pairs if blob or path in known}
    rules = {rule.folder: rule for rule in decision.source.rules if rule.folder in gone}
    hint = "Give the folder's present name, or delete the rule. `syncd render` makes the folder."
    return [
        Problem("dead-path", f"`folder` is {folder}, which is gone", hint, rule.path)
        for folder, rule in rules.items()
    ]


def _told(changes: Sequence[Change]) -> list[str]:
    written = [each.path for each in changes if each.after is not None]
    removed = [each.path for each in changes if each.after is None]
    verbs = (("Wrote", written), ("Removed", removed))
    return [f"{verb} {wording.listing(files)}" for verb, files in verbs if files]


def _stale(changed: Collection[str]) -> Problem:
    files = wording.listing(sorted(changed))
    message = f"git or `syncd undo` left {files} out of step with the source"
    return Problem("stale", message, "Run `syncd render`, and commit the result.")


def condition_of(findings: Sequence[Finding], *first: Problem) -> Condition:
    errors = [each for each in findings if each.severity == "error" or each.blocks]
    urgent = [each for each in findings if each.severity == "warning" and each.code in _URGENT]
    problems = (Problem(f.code, f.message, f.hint, f.path, f.line) for f in (*errors, *urgent))
    shown = tuple(dict.fromkeys([*first, *problems]))[:_MOST_PROBLEMS]
    return Condition(State.HELD if errors or first else State.IN_SYNC, shown)
