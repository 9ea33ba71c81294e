"""Takes a turn under the lock, and makes a condition of its failure."""

from dataclasses import replace

from syncd.daemon import absence
from syncd.daemon.condition import Problem, broken
from syncd.daemon.interest import stamp
from syncd.daemon.project_turn import ProjectTurn
from syncd.daemon.step import Step
from syncd.daemon.user_turn import UserTurn
from syncd.errors import Refusal, SyncdError, worded_for
from syncd.files.folders import reader_of, source_folder, writer_root
from syncd.writing import journal
from syncd.writing.writer import writing


def take(step: Step) -> Step:
    is_user = step.root == source_folder()
    root = writer_root() if is_user else step.root
    absent = absence.of_user if is_user else lambda: absence.of_project(root)
    if not is_user:
        stamps = {path: stamp(f"{root}/{path}") for path in step.interest.stamps}
        step.interest, step.condition = replace(step.interest, stamps=stamps), absent()
        if step.condition:
            return step
    try:
        with worded_for(reader_of(root)), writing(root, recover=False) as writer:
            if journal.interrupted(root):
                writer.recover()
            (UserTurn if is_user else ProjectTurn)(step, writer).run()
            step.notices += writer.recovered
    except SyncdError as error:
        problem = Problem("error", error.message, error.hint, error.path, error.line)
        step.condition = absent() or broken(problem)  # `eject` may have just run.
        step.retry = isinstance(error, Refusal) or not (error.path or is_user)
    return step
