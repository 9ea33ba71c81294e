"""Overrides: Codex's own version of a folder, where the shared file will not do."""

from collections.abc import Iterator, Sequence

from syncd import wording
from syncd.files import paths
from syncd.model.findings import Finding
from syncd.model.layout import Agent, Layout
from syncd.model.output import SHARED, Block, Output

from .chains import Link, linked
from .fitting import Fitting, cost, fit
from .names import OVERRIDE
from .project_config import hidden_fallbacks, lowered


def outputs(layout: Layout, codex: Agent, budget: int) -> Iterator[Output | Finding]:
    budget = lowered(layout, budget)
    yield from hidden_fallbacks(layout)
    own, pages = layout.own_blocks(codex, OVERRIDE)
    yield from pages
    ours = {*layout.folders, *own}
    fixed = _handwritten_sizes(layout)
    sizes = dict(fixed)
    wholes = {folder: _whole(layout, folder, own.get(folder, ())) for folder in ours}
    for folder, whole in wholes.items():
        if folder in own:
            sizes.setdefault(folder, cost(layout.text_of(whole)))
        else:
            text = layout.text_of(layout.shared[folder])
            sizes.setdefault(folder, cost(text))
    # A handwritten file below all of ours is the guard's to protect: it does not shape an output.
    above_ours = {each for folder in ours for each in paths.lineage(folder)}
    links = linked({folder: size for folder, size in sizes.items() if folder in above_ours})
    tight = [link for link in links if link.longest > budget]
    if tight and not layout.may_overflow:
        hint = 'Shorten the rules, scope some with `paths` or `when`, or set overflow = "pointer".'
        yield _too_large(tight, budget, "its rules", hint)
        tight = []
    fittings = {
        link.folder: Fitting(layout, link, wholes[link.folder], budget)
        for link in tight
        if link.folder not in fixed
    }
    fit(list(fittings.values()))
    # Where a handwritten file takes the room, the fault is that file's, and the guard judges it.
    over = [link for link in tight if sum(each.size for each in link.chain) > budget]
    if over := [link for link in over if not any(each.folder in fixed for each in link.chain)]:
        hint = "Unpin or shorten a rule, or raise `budget` if the whole team has raised Codex's."
        yield _too_large(over, budget, "its pinned rules and pointers", hint)
    for folder, whole in wholes.items():
        if folder in fittings and not fittings[folder].whole:
            yield from fittings[folder].outputs()
        elif folder in own:
            yield whole


def _handwritten_sizes(layout: Layout) -> dict[str, int]:
    """The cost of each folder in which Codex reads a file of the team's that is not ours."""
    files = layout.handwritten(SHARED) | layout.handwritten(OVERRIDE)
    return {folder: len(d) + d.count(b"\n") - d.count(b"\r\n") for folder, d in files.items()}


def _whole(layout: Layout, folder: str, own: Sequence[Block]) -> Output:
    """The override that would carry everything."""
    path = paths.join(folder, OVERRIDE)
    shared = layout.shared[folder].blocks if folder in layout.shared else (layout.header(folder),)
    guests = layout.guests(folder, lacking_in=path)
    carried = [Block("part", f"carried:{name}", text) for name, text in guests.items()]
    return Output(path, (*shared, *own, *carried), replaces=paths.join(folder, SHARED))


def _too_large(tight: Sequence[Link], budget: int, what: str, hint: str) -> Finding:
    last = max(tight, key=lambda link: (link.longest, len(link.folder)))
    sizes = ", ".join(f"{wording.folder(link.folder)} {link.size:,}" for link in last.chain)
    message = (
        f"Codex, started {wording.place(last.folder)}, has room for {budget:,} bytes, "
        f"and {what} take {last.longest:,} ({sizes})"
    )
    return Finding("truncated", paths.join(last.folder, SHARED), message, hint, blocks=True)
