"""Runs the models on a bounded number of sessions, chosen to show the most."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from syncd.files import paths
from syncd.files.project import Project
from syncd.layers.existing import Existing
from syncd.layers.inventory import InstructionFile
from syncd.model.findings import Finding
from syncd.model.loading import Budget, Reason, Session
from syncd.views.explaining.account import estimate_tokens, utf8_size
from syncd.views.explaining.explanation import Explainer, Explanation
from syncd.views.explaining.setting import Setting
from syncd.views.reporting.samples import Samples, path_rules
from syncd.views.reporting.views import Views
from syncd.views.terminal import progress

STARTS, ROOT_FILES, OTHER_FILES, HEAVIEST = 40, 60, 8, 10
WORK = 300_000  # Sessions times the instruction files and rules that each one meets.
DATA = 2_000_000  # Bytes.


class Chain(NamedTuple):
    """How full an agent's budget is, from one start folder."""

    agent: str
    folder: str
    budget: Budget
    lost: int  # Bytes that did not fit.

    @property
    def fullness(self) -> float:
        return (self.budget.used + self.lost) / max(self.budget.limit, 1)


class Tokens(NamedTuple):
    """Of one agent, started in the root."""

    always: int
    on_demand: dict[str, int]  # By file, over all the samples.


class Tour(NamedTuple):
    sessions: dict[str, dict[str, int]]  # By start folder and file read, the number of a view.
    folders: int  # That hold instructions.
    chains: list[Chain]
    tokens: list[Tokens]  # For each agent.
    noun: str
    heaviest: list[tuple[str, int]]


def tour(
    existing: Existing,
    setting: Setting,
    explainer: Explainer,
    at_root: Session,
    findings: Sequence[Finding],
    views: Views,
) -> Tour:
    project, files = existing.project, list(existing.files.values())
    folders = sorted({"", *(file.folder for file in files)})
    budgets = _chains(explainer, at_root, folders)
    starts = _telling_first(folders, budgets, findings, files)[:STARTS]
    questions = list(_questions(project, setting, files, starts))
    del questions[max(WORK // (len(files) + len(setting.rules) + 1), 10) :]

    result = Tour({}, len(folders), budgets, [], "rule" if setting.rules else "file", [])
    weights = {rule.name: estimate_tokens(utf8_size(rule.body)) for rule in setting.rules}
    with progress("Running the models", len(questions)) as advance:
        for start, read in questions:
            if views.pool.size > DATA:
                break
            reads = (project.absolute(read),) if read else ()
            answer = explainer.explain(at_root._replace(cwd=project.absolute(start), reads=reads))
            result.sessions.setdefault(start, {})[read] = views.add(answer)
            if not setting.rules:
                for row in answer.files().heaviest(HEAVIEST):
                    weights[row.label] = max(row.tokens, weights.get(row.label, 0))
            if not start:
                _count(result.tokens, answer)
            advance()
    return result._replace(heaviest=sorted(weights.items(), key=lambda item: -item[1])[:HEAVIEST])


def _chains(explainer: Explainer, at_root: Session, folders: list[str]) -> list[Chain]:
    """Return the chain of each folder for each agent with a budget, the fullest first."""
    tree, found = explainer.tree, []
    budgeted = [each for each in explainer.adapters if each.load(tree, at_root).budget]
    for folder in folders:
        for adapter in budgeted:
            load = adapter.load(tree, at_root._replace(cwd=paths.join(at_root.cwd, folder)))
            dropped = (skip.path for skip in load.skips if skip.reason is Reason.NO_ROOM)
            lost = sum(len(tree.read(path) or b"") for path in dropped)
            lost += sum(piece.cut.lost for piece in load.pieces if piece.cut)
            if load.budget and (load.budget.used or lost):
                found.append(Chain(adapter.title, folder, load.budget, lost))
    return sorted(found, key=lambda chain: -chain.fullness)


def _telling_first(
    folders: list[str],
    budgets: list[Chain],
    findings: Sequence[Finding],
    files: Sequence[InstructionFile],
) -> list[str]:
    """Order the folders: the root, those where text is lost, then the others from the top down."""
    faulty = {finding.path for finding in findings if finding.severity == "error"}
    overfull = (chain.folder for chain in budgets if chain.lost)
    with_errors = (file.folder for file in files if file.path in faulty)
    top_down = sorted(folders, key=lambda folder: (folder.count("/"), folder))
    return list(dict.fromkeys(["", *overfull, *with_errors, *top_down]))


def _questions(
    project: Project, setting: Setting, files: Sequence[InstructionFile], starts: list[str]
) -> Iterator[tuple[str, str]]:
    """Yield start folders with a file to read, or "" for none, the most useful first."""
    samples = Samples(project)
    by_rule = samples.for_rules(path_rules(project, setting, files), ROOT_FILES)
    by_folder = map(samples.in_folder, starts)
    mixed = (path for pair in zip_longest(by_rule, by_folder) for path in pair if path)
    reads = list(dict.fromkeys(mixed))
    for start, read in zip_longest(starts, reads[:ROOT_FILES]):
        if start is not None:
            yield start, ""
        if read is not None:
            yield "", read
    for start in starts[1:]:
        inside = [read for read in reads if paths.is_within(read, start)]
        yield from ((start, read) for read in inside[:OTHER_FILES])


def _count(tokens: list[Tokens], answer: Explanation) -> None:
    if not tokens:
        tokens += (Tokens(account.tokens[0], {}) for account in answer.accounts)
    for total, account in zip(tokens, answer.accounts, strict=True):
        total.on_demand.update({file.path: file.tokens for file in account.loaded if file.trigger})
