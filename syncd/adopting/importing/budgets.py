"""Finds the chains of files that would fit an agent's size limit worse than they do now."""

from collections.abc import Iterator

from syncd.delivery.harm import ALLOWANCE
from syncd.delivery.survey import Survey, arrived_lines
from syncd.files.change import Change
from syncd.layers.team import ProjectFiles
from syncd.model.loading import Load, Reason
from syncd.planning.decision import Decision
from syncd.text.lines import lines, size_of


def in_a_clone(decision: Decision) -> Survey:
    """Return the result as the team gets it: without the outputs that git ignores."""
    after, plan = decision.after, decision.plan
    if not plan.ignored:
        return decision.survey
    clone = after.after([Change(path, after.content(path), None) for path in plan.ignored])
    files = [file for file in decision.survey.existing.all_files if file.path not in plan.ignored]
    return Survey(ProjectFiles(clone, decision.source.config, files), plan.plain)


def overflowing(before: Survey, decision: Decision) -> Iterator[tuple[str, str]]:
    """Yield each such start folder, with the title of its agent."""
    after = in_a_clone(decision)
    shortened = {after.project.absolute(p) for p, o in decision.plan.outputs.items() if o.left_out}
    blocks = (block for output in decision.plan.outputs.values() for block in output.blocks)
    pointers = frozenset().union(*(lines(block.text) for block in blocks if block.kind == "part"))
    for adapter in after.adapters:
        if not after.load(adapter).budget:
            continue
        for start in before.files:
            old, new = before.load(adapter, start), after.load(adapter, start)
            if not _is_cut(new) and shortened.isdisjoint(piece.path for piece in new.pieces):
                continue
            had, has = arrived_lines(old), arrived_lines(new)
            if _is_cut(old) or not shortened.isdisjoint(piece.path for piece in old.pieces):
                is_worse = size_of(had) - size_of(has - (pointers - had)) > ALLOWANCE
            else:
                is_worse = not had <= has
            if is_worse:
                yield start, adapter.title


def _is_cut(load: Load) -> bool:
    no_room = any(skip.reason is Reason.NO_ROOM for skip in load.skips)
    return no_room or any(piece.cut for piece in load.pieces)
