"""Asks the real Claude Code and Codex what they get in some repositories, before and after `init`.

Each is started at the root and in every folder that has instructions. What it is owed there is
each line of the handwritten files in that folder and above, apart from other agents' own.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from conformance import real
from syncd.files import paths
from syncd.files.project import Project
from syncd.layers.team import audited
from syncd.text import front_matter

AGENTS = ("claude", "codex")
BUDGET = 32768


def lines(text: str) -> set[str]:
    """Those with a few words, apart from where links lead: that changes with the file's folder."""
    text = re.sub(r"(?s)<!--.*?-->", "", text.replace("\r", ""))
    text = re.sub(r"\]\([^)\n]*\)|[`\ufeff]|@(?:\.\.?/)*", "", text)
    return {" ".join(line.split()) for line in text.split("\n") if len(line.split()) > 3}


def pointed_to(root: Path, sent: str) -> set[str]:
    pointers = re.findall(r"(?m)^These apply too\. .*|^- (?:For|When|In) .*", sent)
    files = {root / path for line in pointers for path in re.findall(r"`([^`]+\.md)`", line)}
    return lines("\n".join(file.read_text() for file in files if file.is_file()))


def chain(root: Path, start: str) -> tuple[int, bool]:
    """The bytes of Codex's files down to `start`, and whether any was fitted."""
    names = ("AGENTS.override.md", "AGENTS.md")
    choices = ([root / each / name for name in names] for each in paths.lineage(start))
    files = [next((file for file in pair if file.is_file()), None) for pair in choices]
    data = b"".join(file.read_bytes() for file in files if file)
    return len(data), b"syncd:part moved" in data


def measure(before: Path, after: Path, tally: Counter[str]) -> None:
    project = Project.open(str(before))
    files = [f for f in audited(project).files.values() if not f.slot.suffix]
    for start in sorted({"", *(file.folder for file in files)}):
        above = [file for file in files if paths.is_within(start, file.folder)]
        for agent in AGENTS:
            meant = (file.path for file in above if file.agent in (None, agent))
            owed = lines("\n".join(front_matter.split(project.text(p)).body for p in meant))
            old, new = (real.show(agent, root / start) for root in (before, after))
            had, has = owed & lines(old), owed & lines(new)
            named = (owed - has) & pointed_to(after, new)
            counts = {"owed": owed, "before": had, "after": has, "by pointer": named}
            tally.update({f"{agent}: lines {name}": len(found) for name, found in counts.items()})
            tally[f"{agent}: start folders"] += 1
            for line in sorted(owed - has - named):
                tally[f"{agent}: lines {'lost' if line in had else 'still missing'}"] += 1
                print(f"{before.name}/{start}: {agent} does not get: {line[:100]}", flush=True)
        size, fitted = chain(after, start)
        tally["codex: chains cut before"] += chain(before, start)[0] > BUDGET
        tally["codex: chains cut after"] += size > BUDGET
        tally["codex: chains fitted"] += fitted
        tally["codex: fitted chains under 80% of the budget"] += fitted and size < 0.8 * BUDGET


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="they are copied, not changed")
    tally: Counter[str] = Counter()
    for repository in parser.parse_args().repositories:
        with tempfile.TemporaryDirectory() as scratch:
            before, after = (Path(scratch, side, repository.name) for side in ("before", "after"))
            for copy in (before, after):
                shutil.copytree(repository, copy, symlinks=True)
            command = [sys.executable, "-m", "syncd", "-C", str(after), "init"]
            subprocess.run(command, check=True, capture_output=True)
            measure(before, after, tally)
    for name, count in sorted(tally.items()):
        print(f"{name:50}{count:8,}")


if __name__ == "__main__":
    main()
