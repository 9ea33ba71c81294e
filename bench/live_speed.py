"""Times a connected agent's hook beside `python -c pass` and `syncd check`.

Whole processes take turns, and each figure is a median of CPU time, children included.
Run it with an installed wheel: an editable install slows `python -c pass`, and so flatters us.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from bench import workload
from bench.running import SYNCD, Home
from syncd.live.command import command

TOOL_CALL, START = 3, 1  # The targets: times a bare Python, and times a `check`.


def timed(home: Home, root: Path, words: list[str], event: object = None) -> tuple[float, bytes]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    data = json.dumps(event).encode()
    done = subprocess.run(words, cwd=root, env=home.env, input=data, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def calls(agent: str, root: Path, turn: int) -> dict[str, dict[str, object]]:
    """Return the events of one session, in the shape that Claude Code and Codex share."""
    file, after = f"pkg{5 + turn}/src/main.py", {"hook_event_name": "PostToolUse"}
    if agent == "codex":
        read = {"tool_name": "Bash", "tool_input": {"command": f"cat {file}"}}
        patch = f"*** Begin Patch\n*** Add File: {file}.txt\n+x\n*** End Patch"
        write = {"tool_name": "apply_patch", "tool_input": {"command": patch}}
    else:
        read = {"tool_name": "Read", "tool_input": {"file_path": f"{root}/{file}"}}
        new = f"{root}/pkg{100 + turn}/new.py"
        write = {"tool_name": "Write", "tool_input": {"file_path": new, "content": ""}}
    found: dict[str, dict[str, object]] = {
        "start": {"hook_event_name": "SessionStart", "source": "startup"},
        "a read": {**after, **read},
        "the same read": {**after, **read},
        "a write": {"hook_event_name": "PreToolUse", **write},
    }
    return {name: {"session_id": f"s{turn}", "cwd": str(root), **e} for name, e in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=2000, help="number of rules")
    parser.add_argument("--turns", type=int, default=7)
    options = parser.parse_args()
    times, sizes = defaultdict(list), {}
    with tempfile.TemporaryDirectory() as scratch:
        home, root = Home(Path(scratch, "home")), Path(scratch, "project").resolve()
        home.folder.mkdir()
        workload.write(root, "syncd", options.n, 0)
        home.run(root, *SYNCD, "render")
        for turn in range(options.turns):
            times["check"].append(timed(home, root, [*SYNCD, "check"])[0])
            for agent in ("claude", "codex"):
                for name, event in calls(agent, root, turn).items():
                    times["python"].append(timed(home, root, [sys.executable, "-c", "pass"])[0])
                    took, said = timed(home, root, command(agent), event)
                    times[f"{agent}, {name}"].append(took)
                    sizes[f"{agent}, {name}"] = len(said)
    medians = {name: statistics.median(each) for name, each in times.items()}
    print(f"python -c pass: {medians['python'] * 1000:.1f} ms; check: {medians['check']:.2f} s")
    missed = False
    for name, size in sizes.items():
        base, target = ("check", START) if name.endswith("start") else ("python", TOOL_CALL)
        ratio = medians[name] / medians[base]
        missed |= ratio > target
        print(
            f"| {name} | {size:,} bytes | {medians[name] * 1000:.1f} ms | {ratio:.2f} of {base} |"
        )
    sys.exit(missed)


if __name__ == "__main__":
    main()
