"""Tells credentials by their shape, so that nothing prints them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

REDACTED = "[redacted]"

_BASE64 = r"[A-Za-z0-9+/=]"
_GAP = r"(?:[\s>\"',]|\\[rn]){0,40}+"  # Between the lines of a key, also in a quote or a string.
_PRIVATE_KEY = (
    rf"-----BEGIN [A-Z ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----{_GAP}"
    rf"(?:[\w-]{{1,20}}: [^\n]{{0,80}}\n{_GAP}){{0,4}}"
    rf"({_BASE64}{{20,}}+(?:{_GAP}{_BASE64}{{20,}}+)*+(?:{_GAP}{_BASE64}++(?={_GAP}[-=]))*)"
)
# What it is, a text that every match holds, and a pattern whose group is the secret part.
_SHAPES = (
    ("a private key", "PRIVATE KEY", _PRIVATE_KEY),
    ("an Anthropic key", "sk-ant-", r"sk-ant-(?:[a-z]{3,5}\d\d-)?+([\w-]{20,})"),
    ("an OpenAI key", "sk-", r"sk-(?:proj|svcacct|admin)-([\w-]{20,})"),
    ("an API key", "sk-", r"sk-(?:or-v1-)?([A-Za-z0-9]{32,})"),
    ("a GitHub token", "gh", r"gh[pousr]_([A-Za-z0-9]{30,})"),
    ("a GitHub token", "github_pat_", r"github_pat_(\w{40,})"),
    ("a GitLab token", "glpat-", r"glpat-([\w-]{20,})"),
    ("an AWS access key", "IA", r"A[KS]IA([A-Z0-9]{16})\b"),
    (
        "an AWS secret key",
        "_",
        rf"_(?:access_key|ACCESS_KEY)[ \t\"'`=:]{{1,9}}({_BASE64}{{40}})(?!{_BASE64})",
    ),
    ("a Google key", "AIza", r"AIza([\w-]{35,})"),
    ("a Google client secret", "GOCSPX-", r"GOCSPX-([\w-]{28,})"),
    ("a Slack token", "xox", r"xox[abeprs]-(\d[\w-]{20,})"),
    ("a Slack webhook", "hooks.slack", r"hooks\.slack\.com/services/(T[A-Za-z0-9/]{40,})"),
    ("a Stripe key", "k_live_", r"[sr]k_live_([A-Za-z0-9]{20,})"),
    ("an npm token", "npm_", r"npm_([A-Za-z0-9]{36,})"),
    ("a PyPI token", "pypi-AgE", r"pypi-(AgE[\w-]{50,})"),
    ("a Hugging Face token", "hf_", r"hf_([A-Za-z0-9]{34,})"),
    ("a SendGrid key", "SG.", r"SG\.([\w-]{22}\.[\w-]{43,})"),
    (
        "a password in a URL",
        "://",
        r"://[\w.-]{0,64}:(?=[^\s@]{0,99}\d)(?=[^\s@]{0,99}[A-Za-z])([\w.~!+=-]{12,99})"
        r"@(?!127\.|0\.|[\w.-]{0,99}(?:example|\.test\b|\.local|host\b))[\w-]{1,63}\.",
    ),
)
_PLACEHOLDER = re.compile(
    r"(?i)example|sample|placeholder|your|dummy|fake|redacted|change.?me|replace|insert"
    r"|secret|passw|token|[_-]key|[_-]here|xxxxx|0{8}|12345678|abcdefgh"
)


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def secrets(text: str) -> list[Secret]:
    """Return the secrets in the text's order, less placeholders and vendors' examples."""
    found: list[Secret] = []
    for secret in sorted(_matches(text), key=lambda each: (each.start, -each.end)):
        if not found or secret.end > found[-1].end:
            found.append(secret)
    return found


def _matches(text: str) -> Iterator[Secret]:
    for kind, sign, pattern in _SHAPES:
        if sign not in text:
            continue
        for match in re.finditer(pattern, text, re.ASCII):
            start = match.start()
            in_a_word = match[0][0].isalpha() and text[start - 1 : start].isalnum()
            if not in_a_word and not _is_placeholder(match[1]):
                yield Secret(kind, *match.span(1))


def _is_placeholder(value: str) -> bool:
    # A long key holds some word by chance, so only its two ends are read.
    ends = f"{value[:40]} {value[-12:]}"
    return len(set(value)) < 5 or bool(_PLACEHOLDER.search(ends))


def redact(text: str) -> str:
    """Return `text` with each secret replaced. Its lines keep their numbers."""
    parts, at = [], 0
    for secret in secrets(text):
        hidden = text[max(at, secret.start) : secret.end]
        parts += [text[at : secret.start], re.sub(r"[^\r\n]+", REDACTED, hidden)]
        at = secret.end
    return "".join([*parts, text[at:]])
