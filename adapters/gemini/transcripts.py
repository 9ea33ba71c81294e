"""Tells Gemini CLI's contexts apart by its transcripts. Part of the hook: see `syncd.live.events`.

Its events do not name a subagent, and `PreCompress` fires before every request, compaction or not.
"""

import mmap
import os
from contextlib import suppress

# What Gemini has the model say after a summary. In a tool's output the quotes would be escaped.
_AFTER_SUMMARY = b'"Got it. Thanks for the additional context!"'
_ID = b'{"id":"'


def context(transcript: str, session: str, may_be_subagent: bool) -> str:
    """Return a name for the context that is running: "" for the session's first."""
    if not os.path.isfile(transcript):
        return ""
    running = _last_written(transcript, session) if may_be_subagent else transcript
    subagent = os.path.basename(running) if running != transcript else ""
    return subagent + _last_compaction(running)


def _last_written(transcript: str, session: str) -> str:
    """Return the newest transcript: a context records the model's answer before its tools run."""
    files = [transcript]
    with suppress(OSError), os.scandir(os.path.join(os.path.dirname(transcript), session)) as found:
        files += [each.path for each in found if each.name.endswith(".jsonl")]
    return max(files, key=lambda file: os.stat(file).st_mtime_ns)


def _last_compaction(transcript: str) -> str:
    """Return the id of the message after the latest summary, if there is one."""
    if not os.path.getsize(transcript):
        return ""
    with (
        open(transcript, "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        at = data.rfind(_AFTER_SUMMARY)
        if at < 0:
            return ""
        start = data.rfind(_ID, 0, at) + len(_ID)
        return data[start : data.find(b'"', start)].decode(errors="replace")
