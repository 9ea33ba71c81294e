"""A rule may have any name. Its own file steps aside where that name is taken."""

from collections.abc import Iterable, Sequence

from syncd.files import paths
from syncd.files.project import PERSONAL_NAME
from syncd.layers.inventory import classify
from syncd.model.output import Output


def by_path(outputs: Sequence[Output], handwritten: Iterable[str] = ()) -> dict[str, Output]:
    """Return the outputs by their paths, with `_` before each rule's name that is taken."""
    taken = {paths.folded(each.path) for each in outputs if not each.named_by_rule}
    taken.update(map(paths.folded, handwritten))
    placed = {}
    for output in outputs:
        if output.named_by_rule:
            path = _outside_personal_slots(output)
            while paths.folded(path) in taken:
                path = paths.join(paths.parent(path), f"_{paths.name(path)}")
            taken.add(paths.folded(path))
            output = output if path == output.path else output._replace(path=path)
        placed[output.path] = output
    return placed


def _outside_personal_slots(output: Output) -> str:
    """Return the path, changed if it would make a rule of the team's pass for a personal one."""
    path, rule = output.path, output.blocks[-1].rule
    if PERSONAL_NAME not in path.lower() or (rule and rule.personal):
        return path
    file = classify(path.lower())
    if not file or not file.slot.personal:
        return path
    at = len(paths.join(file.folder, paths.parent(file.slot.path))) + 1
    return f"{path[:at]}_{path[at:]}"
