"""Has the real Claude Code make some tool calls, and prints their results as the model got them.

Run it in a network namespace of its own. Standard input has the calls, as JSON.
"""

import json
import os
import subprocess
import sys

from conformance.isolated import raise_loopback
from conformance.probes.claude import is_main_loop, stream, turn
from conformance.stand_in import serve, strings


def calling(name, given, number):
    block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
    delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    return stream(f"msg_{number}", block, delta, "tool_use")


def main():
    calls = json.load(sys.stdin)

    def reply(path, body):
        if not is_main_loop(path, body):
            return "application/json", "{}"
        return "text/event-stream", calling(*calls.pop(0), len(calls)) if calls else turn(None, 0)

    raise_loopback()
    with serve(reply) as (url, requests):
        env = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": os.environ["TMPDIR"],
        }
        subprocess.run(
            ["claude", "-p", "hello", "--allowedTools", "Read,Write,Edit"],
            cwd=sys.argv[1],
            env=os.environ | env,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            timeout=180,
            check=True,
        )
    last = [body for path, body in requests if is_main_loop(path, body)][-1]
    print(*strings([each for each in last["messages"] if each["role"] != "assistant"]), sep="\n")


if __name__ == "__main__":
    main()
