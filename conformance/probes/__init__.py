"""One module for each agent that can run here, named like its adapter and its cases file."""

import importlib
from pathlib import Path
from typing import Protocol, cast

from conformance.vocabulary import Vocabulary


class Probe(Protocol):
    VOCABULARY: Vocabulary

    def launch(
        self, agents: Path, url: str, env: dict[str, str]
    ) -> tuple[list[str], dict[str, str]]:
        """Returns the command and environment that run the program against the stand-in."""

    def ask(
        self, agents: Path, home: Path, cwd: Path, touch: list[Path], env: dict[str, str]
    ) -> str:
        """Runs the program once. Returns its last request to the model; raises without one."""


def probe(agent: str) -> Probe:
    return cast(Probe, importlib.import_module(f"{__name__}.{agent}"))
