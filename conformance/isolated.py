"""Runs one probe inside a fresh network namespace: JSON in, JSON out. `real.show` starts it."""

import fcntl
import json
import socket
import struct
import subprocess
import sys
from pathlib import Path

from conformance.probes import probe

SIOCSIFFLAGS, IFF_UP = 0x8914, 0x1


def raise_loopback() -> None:
    with socket.socket() as sock:
        fcntl.ioctl(sock, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def main() -> None:
    question = json.load(sys.stdin)
    raise_loopback()
    env = question["env"]
    try:
        text = probe(question["agent"]).ask(
            Path(question["programs"]),
            Path(env["HOME"]),
            Path(question["cwd"]),
            [Path(file) for file in question["touch"]],
            env,
        )
    except (RuntimeError, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(str(error))
    json.dump(text, sys.stdout)


if __name__ == "__main__":
    main()
