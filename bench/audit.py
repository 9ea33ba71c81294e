"""Holds the `hidden` and `truncated` findings of some repositories against the real programs.

A finding is confirmed if the program, started where the finding says, lacks a line of that file.
A loss is missed if Claude Code or Codex, started in a folder with instructions, lacks a line of a
shared file in or above that folder, and no finding covers it.
"""

import argparse
import shutil
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from bench.delivery import AGENTS, lines
from conformance import real
from syncd.delivery.faults import Fault, faults
from syncd.delivery.survey import Survey
from syncd.files import paths
from syncd.files.project import Project
from syncd.layers.team import audited
from syncd.model.output import SHARED


def measure(root: Path, tally: Counter[str]) -> None:
    project = Project.open(str(root))
    existing = audited(project)
    survey = Survey(existing)
    found = [each for each in faults(survey, existing, {}) if each.code != "duplicated"]

    @cache
    def sent(agent: str, start: str, reads: tuple[str, ...] = ()) -> set[str]:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(root, Path(scratch, root.name), symlinks=True))
            for path in reads:
                (copy / path).write_text("x\n")
            return set(lines(real.show(agent, copy / start, [copy / path for path in reads])))

    claims: dict[tuple[str, str, str], Fault] = {}
    for fault in sorted(found, key=lambda each: -each.size):
        if fault.code != "diverged" and fault.agent.measured:
            claims.setdefault((fault.code, fault.agent.name, fault.path), fault)
    for (code, agent, path), fault in claims.items():
        below = not paths.is_within(fault.start, paths.parent(path))
        reads = (paths.join(paths.parent(path), "probe.txt"),) * below
        lacks = set(lines(project.text(path))) - sent(agent, fault.start, reads)
        tally[f"{code}: {'confirmed' if lacks else 'NOT confirmed'}"] += 1
        if not lacks:
            print(
                f"{root.name}: not confirmed: {code} {path}, {agent} in {fault.start}", flush=True
            )

    covered = {(fault.agent.name, fault.path) for fault in found}
    shared = [file for file in existing.files.values() if file.slot.path == SHARED]
    for start in sorted({file.folder for file in existing.files.values()}):
        for agent, file in ((agent, file) for agent in AGENTS for file in shared):
            if paths.is_within(start, file.folder) and (agent, file.path) not in covered:
                lacks = set(lines(project.text(file.path))) - sent(agent, start)
                tally[f"files without a finding: {'MISSED' if lacks else 'arrive whole'}"] += 1
                if lacks:
                    print(f"{root.name}: missed: {file.path}, {agent} in {start}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="they are not changed")
    tally: Counter[str] = Counter()
    for repository in parser.parse_args().repositories:
        measure(repository.resolve(), tally)
    for name, count in sorted(tally.items()):
        print(f"{name:50}{count:8,}")


if __name__ == "__main__":
    main()
