"""`syncd hook run`: the door through which an agent calls us. No failure gets past it."""

import sys
from contextlib import suppress


def run(agent: str) -> int:
    """Print the answer to the event on standard input. The status is always 0.

    Other agents run Claude Code's hooks too, and Copilot takes any failure for a denial.
    """
    try:
        from syncd.hooks.answering import answer  # A broken installation fails here.

        print(answer(agent, sys.stdin.buffer.read()), end="", flush=True)
    except Exception as error:
        with suppress(Exception):
            cause = f"{type(error).__name__}: {error}"
            print(f"syncd did not check this write: {cause!a}", file=sys.stderr)
    return 0
