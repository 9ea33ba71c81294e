"""Asks a real agent program what it sends to its model."""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from conformance.case import Case, markers, staged

# Read on import, since tests go on to move HOME.
PROGRAMS = Path(os.environ.get("SYNCD_AGENTS") or Path.home() / ".cache/syncd-agents").absolute()


class ProbeError(Exception):
    """The program did not get as far as asking the model."""


@functools.cache
def installed() -> bool:
    """Whether the programs are there, and we may cut them off from the network."""
    if not (PROGRAMS / "ready").exists() or not shutil.which("unshare"):
        return False
    return subprocess.run(["unshare", "-n", "true"], capture_output=True).returncode == 0


def show(
    agent: str,
    cwd: Path,
    touch: Sequence[Path] = (),
    home: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """What the agent sends once it has read `touch`. The default home folder is empty."""
    files = [str(cwd.absolute() / file) for file in touch]
    return str(isolated("conformance.isolated", agent, cwd, home, env, touch=files))


def isolated(
    module: str,
    agent: str,
    cwd: Path,
    home: Path | None,
    env: Mapping[str, str] | None,
    **more: object,
) -> Any:
    """Runs `module` with no network and a clean environment, and returns its answer."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        for folder in ("home", "tmp"):
            (scratch / folder).mkdir()
        home = (home or scratch / "home").resolve()
        question = {
            "agent": agent,
            "programs": str(PROGRAMS),
            "cwd": str(cwd.absolute()),
            "env": {
                "PATH": f"{PROGRAMS}/node_modules/.bin:{PROGRAMS}/node/bin:/usr/bin:/bin",
                "HOME": str(home),
                "LANG": "C.UTF-8",
                "TMPDIR": str(scratch / "tmp"),
                "XDG_RUNTIME_DIR": str(scratch / "tmp"),
                **(env or {}),
            },
            **more,
        }
        run = subprocess.run(
            ["unshare", "-n", sys.executable, "-m", module],
            cwd=Path(__file__).parent.parent,
            input=json.dumps(question),
            capture_output=True,
            text=True,
            errors="replace",
        )
    if run.returncode:
        raise ProbeError(run.stderr.strip())
    return json.loads(run.stdout)


def observe(case: Case) -> list[str]:
    with staged(case) as scene:
        return markers(show(case["agent"], scene.cwd, scene.touch, scene.home, scene.env))
