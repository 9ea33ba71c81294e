"""Gemini CLI, with the stand-in as its Gemini API."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from conformance.stand_in import serve, strings
from conformance.vocabulary import Setting, Vocabulary

VOCABULARY = Vocabulary(
    names=("GEMINI.md", "AGENTS.md", "CONTEXT.md", "~/.gemini/GEMINI.md", "~/.gemini/AGENTS.md"),
    settings=(
        Setting(
            (".gemini/settings.json", "~/.gemini/settings.json"),
            tuple(
                json.dumps({"context": {"fileName": names}})
                for names in ("AGENTS.md", ["AGENTS.md", "GEMINI.md"], ["CONTEXT.md", "AGENTS.md"])
            ),
        ),
        Setting(
            (".gemini/settings.json", "~/.gemini/settings.json"),
            tuple(
                json.dumps({"context": context})
                for context in (
                    {"fileName": ["CONTEXT.md", "AGENTS.md"]},
                    {"importFormat": "flat"},
                    {"includeDirectories": ["{top}"]},
                    {"memoryBoundaryMarkers": ["AGENTS.md"]},
                )
            ),
        ),
        Setting((".geminiignore",), ("*.ts\n", "src/\n!*.py\n")),
    ),
    skills=(".agents/skills", ".gemini/skills", "~/.agents/skills", "~/.gemini/skills"),
    moves={"GEMINI_CLI_HOME": "~"},
    limits=(65_536,),
    imports=True,
)

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
}


def launch(agents: Path, url: str, env: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    provider = {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "made-up",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }
    return ["gemini", "-m", "gemini-2.5-pro", "-p", "hello"], {**provider, **env}


def ask(agents: Path, home: Path, cwd: Path, touch: list[Path], env: dict[str, str]) -> str:
    def reply(path: str, body: Any) -> tuple[str, str]:
        part: dict[str, Any] = {"text": "ok"}
        if is_turn(path) and (done := tool_results(body)) < len(touch):
            part = {"functionCall": {"name": "read_file", "args": {"file_path": str(touch[done])}}}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        text = json.dumps({"candidates": [candidate]})
        if is_turn(path):
            return "text/event-stream", f"data: {text}\n\n"
        return "application/json", text

    config_home = Path(env.get("GEMINI_CLI_HOME", home))
    with user_settings(config_home), serve(reply) as (url, requests):
        command, env = launch(agents, url, env)
        run = subprocess.run(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
    turns = [body for path, body in requests if is_turn(path)]
    if not turns:
        raise RuntimeError(f"gemini sent no request:\n{run.stdout}{run.stderr}")
    return "\n".join(strings([turns[-1].get("systemInstruction"), turns[-1]["contents"]]))


@contextmanager
def user_settings(home: Path) -> Iterator[None]:
    """Adds SETTINGS to the user's settings for one run. Keys that are already there win."""
    file = home / ".gemini/settings.json"
    own = file.read_bytes() if file.exists() else None
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(merged(SETTINGS, json.loads(own or "{}"))))
    try:
        yield
    finally:
        if own is None:
            file.unlink()
        else:
            file.write_bytes(own)


def merged(base: Any, own: Any) -> Any:
    if isinstance(base, dict) and isinstance(own, dict):
        return base | {key: merged(base.get(key), value) for key, value in own.items()}
    return own


def is_turn(path: str) -> bool:
    return ":streamGenerateContent" in path


def tool_results(body: Any) -> int:
    return sum("functionResponse" in part for turn in body["contents"] for part in turn["parts"])
