"""The main job on real repositories. Their text is not ours, so it is not in this project."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from syncd.layers import shims

CORPUS = Path(os.environ.get("SYNCD_CORPUS") or Path(__file__).parents[2] / "shared/corpus")
MAIN_FILE = re.compile(
    r"(?i)(^|/)(agents|agents\.override|claude|gemini|copilot-instructions)\.md$"
)
RULE_FILE = re.compile(r"\.(claude|cursor)/rules/|\.github/instructions/")


def words(text):
    """Each line that says something, apart from where its links lead."""
    text = re.sub(r"\]\([^)]*\)|[@`]", "", text.replace("\r", "").lstrip("\ufeff"))
    return {" ".join(line.split()) for line in text.split("\n") if len(line.split()) > 2}


@pytest.mark.parametrize("archive", sorted(CORPUS.glob("repos/*.gz")), ids=lambda path: path.name)
@pytest.mark.parametrize("options", [(), ("--split",)], ids=["in place", "split"])
def test_init_check_eject_and_undo(project, tmp_path, archive, options):
    subprocess.run([sys.executable, "-B", CORPUS / "unpack.py", tmp_path, archive], check=True)
    project = type(project)(tmp_path / archive.name.removesuffix(".json.gz"))
    original = project.snapshot()

    project.ok("init", *options)

    rendered = project.snapshot()
    project.run("render")
    assert project.snapshot() == rendered
    texts = (data for data in rendered.values() if isinstance(data, bytes))
    kept = words(b"\n".join(texts).decode(errors="replace"))
    for path, data in original.items():
        if isinstance(data, bytes) and (MAIN_FILE.search(path) or RULE_FILE.search(path)):
            text = data.decode("utf-8-sig").replace("\r", "")
            body = re.sub(r"(?s)\A---\n.*?\n---\n|<!--.*?-->", "", text)
            generated = "rulesync.jsonc" in original  # Its rules are in that source, and kept.
            is_shim = shims.named_by(body.strip())
            assert generated or is_shim or words(body) <= kept, path
    project.commit()
    drift = {"stale", "edited", "missing", "orphaned", "unmanaged"}
    for name, settings in (("plain", ()), ("crlf", ("--config", "core.autocrlf=true"))):
        assert not {
            each for each in project.clone(*settings, name=name).codes() if each[0] in drift
        }
    before = {agent: words(project.loaded(agent)) for agent in ("claude", "codex")}
    project.ok("eject")
    for agent, lines in before.items():
        assert all("syncd" in line for line in lines - words(project.loaded(agent)))
    project.ok("undo")
    project.ok("undo")
    assert project.snapshot() == original
