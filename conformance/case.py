"""A case is a layout of files, a session in it, and the markers that the real program sent."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CASES = Path(__file__).parent / "cases"
MARKER = re.compile(r"MK_[A-Z0-9_]+")

Case = dict[str, Any]


@dataclass(frozen=True)
class Scene:
    """A case as it lies on the disk."""

    root: Path
    home: Path
    cwd: Path
    touch: list[Path]
    env: dict[str, str]


def agents() -> list[str]:
    return sorted(file.stem for file in CASES.glob("*.json"))


def recorded(*names: str) -> list[Case]:
    """The cases of these agents, or of every agent."""
    return [
        case
        for agent in names or agents()
        for case in json.loads((CASES / f"{agent}.json").read_bytes())
    ]


def save(case: Case) -> None:
    """Replaces the recorded case that has this id, or adds it."""
    cases = {each["id"]: each for each in recorded(case["agent"])} | {case["id"]: case}
    lines = ",\n".join(map(as_line, cases.values()))
    (CASES / f"{case['agent']}.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def as_line(case: Case) -> str:
    return json.dumps(case, ensure_ascii=False)


def markers(text: str) -> list[str]:
    return MARKER.findall(text)


def comparable(case: Case, seen: list[str]) -> list[str]:
    return sorted(seen) if case.get("unordered") else seen


def agrees(case: Case, seen: list[str]) -> bool:
    return comparable(case, seen) == comparable(case, case["expect"])


def content(spec: Any, root: Path) -> bytes:
    """A string, {"repeat", "times"}, {"hex"}, or a list of those, as bytes."""
    if isinstance(spec, str):
        return spec.replace("{root}", str(root)).encode()
    if isinstance(spec, list):
        return b"".join(content(part, root) for part in spec)
    if "hex" in spec:
        return bytes.fromhex(spec["hex"])
    return content(spec["repeat"], root) * int(spec["times"])


def lay_out(case: Case, root: Path) -> Scene:
    for folder in ["home", case["cwd"], *case.get("git", [])]:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name, spec in case.get("files", {}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content(spec, root))
    for name, target in case.get("symlinks", {}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(target.replace("{root}", str(root)))
    for folder in case.get("git", []):
        # The caller's GIT_DIR and settings must not reach the scratch repository.
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(["git", "init", "-q", "--template=", root / folder], env=env, check=True)
    return Scene(
        root=root,
        home=root / "home",
        cwd=root / case["cwd"],
        touch=[root / name for name in case.get("touch", [])],
        env={key: value.replace("{root}", str(root)) for key, value in case.get("env", {}).items()},
    )


@contextmanager
def staged(case: Case) -> Iterator[Scene]:
    """The case in a scratch folder. Each run needs its own, since agents leave files behind."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield lay_out(case, Path(scratch).resolve())
