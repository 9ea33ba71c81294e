"""The daemon's turn for the user-level rules."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress

from syncd import wording
from syncd.adapters import ADAPTERS
from syncd.adopting.user_decision import decide
from syncd.adopting.user_importing import adoption
from syncd.daemon import absence
from syncd.daemon.condition import Problem, broken
from syncd.daemon.interest import UNSURE, Interest, stamp
from syncd.daemon.step import Step, condition_of
from syncd.errors import Refusal, SyncdError
from syncd.files import paths
from syncd.files.git import Git
from syncd.files.project import CONFIG, RULES, find_repository
from syncd.layers.home import Home, open_home
from syncd.planning.decision import Decision
from syncd.views.telling import Teller
from syncd.views.user_writing import on_disk, told, user_writer
from syncd.writing import journal, state
from syncd.writing.record import Unreadable
from syncd.writing.writer import Writer


def take(step: Step) -> Step:
    try:
        with told(), user_writer(recover=False) as writer:
            if journal.interrupted(writer.root):
                writer.recover()
            # A second pass takes the stamps of what the first one wrote.
            if _pass(step, writer):
                writer.recover()
                _pass(step, writer)
            step.notices += writer.recovered
    except SyncdError as error:
        problem = Problem("error", error.message, error.hint, error.path, error.line)
        step.condition = absence.of_user() or broken(problem)
        step.retry = isinstance(error, Refusal)
    return step


def _pass(step: Step, writer: Writer) -> bool:
    """Gives whether it wrote. Files are stamped before they are read, so no save is missed."""
    stamps = {path: stamp(f"/{path}") for path in _watched(open_home())}
    home = open_home()
    stamps |= dict.fromkeys(_watched(home) - stamps.keys(), UNSURE)
    step.interest, teller = Interest(stamps), Teller(home)
    decision, command, done, conflicts = decide(home), "render", [], []
    edited = {each.path for each in decision.plan.standing if each.code == "edited"}
    if edited and decision.source.config.on_edit == "adopt":
        taken = adoption(decision.plan, edited, None)
        if not (conflicts := taken.conflicts):
            adopted = decide(home, taken.edits, taken.settled.__contains__)
            if not (conflicts := adopted.refusals) and not _is_nobodys_doing(home, adopted):
                decision, command, done = adopted, "adopt", taken.done
    standing = teller.findings(
        [*decision.refusals, *conflicts, *decision.graded(decision.standing)]
    )
    step.condition = condition_of(standing)
    if decision.refusals or not decision.changes:
        return False
    files = wording.listing(teller.path(change.path) for change in decision.changes)
    if _is_nobodys_doing(home, decision):
        message = f"git or `syncd undo --user` left {files} out of step with the source"
        stale = Problem("stale", message, "Run `syncd render --user`.")
        step.condition = condition_of(standing, stale)
        return False
    outcome = writer.apply(command, on_disk(home, decision.changes))
    step.notices += map(teller.text, outcome.notices)
    step.done += [*map(teller.text, done), f"Wrote {files}"]
    return True


def _texts(home: Home) -> set[str]:
    """The source and the agents' files, with the folders in which a new file would count."""
    tops = [home.spelled(RULES)]
    tops += (
        paths.join(each.folder, each.rules.name) for each in home.agents.values() if each.rules
    )
    files = [*map(home.spelled, (CONFIG, *home.walk(RULES))), *(p.spelled for p in home.places)]
    seen = set[str]()
    for top in tops:
        list(home.tree.walk(top, seen))
    return set(_both_ends(home, [*files, *tops, *seen]))


def _watched(home: Home) -> set[str]:
    settings = [
        paths.join(files.folder, paths.name(sign))
        for name, files in home.agents.items()
        for sign in ADAPTERS[name].signs
    ]
    return _texts(home).union(_both_ends(home, settings))


def _both_ends(home: Home, files: Collection[str]) -> Iterator[str]:
    """A link can be pointed elsewhere, and its target can be saved."""
    for file in files:
        yield paths.join(home.relative(paths.parent(file)), paths.name(file))
        yield home.relative(file)


def _is_nobodys_doing(home: Home, decision: Decision) -> bool:
    changed = [home.absolute(change.path) for change in decision.changes]
    return _is_as_undone(home) or _is_as_committed(home, changed)


def _is_as_undone(home: Home) -> bool:
    """Whether the last run was an undo, and nothing has been saved since it ended."""
    for run in state.folders(home.root)[:1]:
        with suppress(Unreadable, OSError):
            if not run.summary.undoes:
                return False
            ended = os.lstat(run.folder).st_mtime_ns
            there = (f"/{path}" for path in _texts(home) if os.path.lexists(f"/{path}"))
            return all(os.lstat(f).st_ctime_ns <= ended for f in there)
    return False


def _is_as_committed(home: Home, changed: Collection[str]) -> bool:
    """Whether a write would change a clean checkout that tracks the source and the outputs."""
    if (top := find_repository(f"/{home.base}")) is None:
        return False
    source = [home.absolute(path) for path in (CONFIG, RULES, *home.walk(RULES))]
    inside = [file for file in changed if paths.is_within(file, top)]
    if not inside or not all(paths.is_within(file, top) for file in source):
        return False
    git, options = Git(top, True), ("--no-optional-locks", "--literal-pathspecs")
    status = ("status", "--porcelain", "--untracked-files=all", "--ignored", "--")
    is_tracked = git.run(*options, "ls-files", "--", *inside)
    return bool(is_tracked) and not git.run(*options, *status, *source, *inside)
