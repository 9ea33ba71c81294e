"""The command line that a connected agent runs."""

import os
import sys

ENTRY = os.path.join(os.path.dirname(__file__), "entry.py").replace("\\", "/")
MARK = "syncd/live/entry.py"  # In the command of every release and installation.


def command(agent: str, share: int = 1, shares: int = 1) -> list[str]:
    """Return the words that run the hook, with the event on standard input.

    It exits 0 whatever happens. Python itself may be gone, so a shell line needs `|| true`.

    Where an agent limits each hook's reply, install `shares` hooks for one event, numbered from 1.
    They may run at once or in any order, and each sends another part of the text.
    """
    words = [sys.executable.replace("\\", "/"), "-I", "-S", "-X", "utf8", ENTRY, agent]
    return [*words, f"{share}/{shares}"] if shares > 1 else words
