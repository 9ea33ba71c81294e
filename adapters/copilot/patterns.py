"""How Copilot matches the patterns of a rule."""

import re
from functools import lru_cache

_CLASS = r"\[[!^]?+\]?+[^\]]*\]"
_LIST_TOKEN = re.compile(rf"\\.|{_CLASS}|.", re.DOTALL)
_TOKEN = re.compile(rf"\\.|{_CLASS}|(?<![^/{{,])\*\*(?:/|(?![^}},]))|.", re.DOTALL)
_WILD = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def split(value: str) -> list[str]:
    """The patterns in a comma-separated list. Braces, brackets and a backslash protect a comma."""
    if "," not in value:
        return [value.strip()] if value.strip() else []
    found, depth = [""], 0
    for token in _LIST_TOKEN.findall(value):
        depth = max(0, depth + (token == "{") - (token == "}"))
        if token == "," and not depth:
            found.append("")
        else:
            found[-1] += token
    return [each.strip() for each in found if each.strip()]


def outline(pattern: str) -> str:
    """A glob whose plain start and end every match shares."""
    return "**" if pattern.startswith("!") else pattern.removeprefix("./")


def matches(pattern: str, path: str) -> bool:
    """Tries the path, then the name alone. After `!`, either one failing to match is a match."""
    positive = pattern.lstrip("!")
    regex = _compiled(positive.removeprefix("./"))
    if regex is None:
        return False
    path = _bytewise(path)
    negated = (len(pattern) - len(positive)) % 2 == 1
    return any(bool(regex.fullmatch(each)) != negated for each in (path, path.rpartition("/")[2]))


def _bytewise(text: str) -> str:
    return text.encode(errors="surrogatepass").decode("latin-1")


@lru_cache(maxsize=2**16)
def _compiled(pattern: str) -> re.Pattern[str] | None:
    """None for a malformed pattern, which matches nothing."""
    regex: list[str] = []
    depth = 0
    for token in _TOKEN.findall("**" if pattern == "**/" else _bytewise(pattern)):
        depth += (token == "{") - (token == "}")
        if depth < 0 or token in ("[", "\\"):
            return None
        if token in _WILD:
            if token == "?" or regex[-1:] != [_WILD[token]]:
                regex.append(_WILD[token])
        elif token in "{}" or (token == "," and depth):
            regex.append({"{": "(?:", ",": "|", "}": ")"}[token])
        else:
            regex.append(_class(token[1:-1]) if token[0] == "[" else re.escape(token[-1]))
    try:
        return re.compile("".join(regex), re.DOTALL)
    except (re.error, RecursionError):
        return None


def _class(members: str) -> str:
    negated = members[0] in "!^"
    ranges = re.findall(r"(.)(?:-(.))?", members[negated:], re.DOTALL)
    spelled = "".join(f"{re.escape(low)}-{re.escape(high or low)}" for low, high in ranges)
    return f"[{'^' * negated}{spelled}]"
