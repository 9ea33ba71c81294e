"""Whether a sentence claims that what it names exists."""

import re

from syncd.checks.subject import Text

_AN_EXAMPLE = r"e\.g|for (?:example|instance)|examples?(?=\W*:)|such as|like"
_A_BAN = r"no|not|never|don't|doesn't|avoid|instead of|rather than|wrong|bad|incorrect"
_THE_PAST = r"removed|deleted|renamed|former(?:ly)?|previously|no longer|used to|was|were"
_THE_FUTURE = r"will be|would|planned|future|not yet|todo"
_IN_DOUBT = (
    r"(?:if|when|where|unless) (?:\w+ ){0,3}(?:exists?|present|available|missing|defined|has)"
    r"|(?:not|n't) exist|optional(?:ly)?|upstream|generated|managed|created|(?:git)?ignored"
    r"|(?:that|other|another|their|separate|sibling|user's|target) (?:repo\w*|projects?)"
    r"|(?:the|our) \w+ repo(?:sitory)?"
)
_TO_MAKE = (
    r"creat(?:e|es|ing)|add(?:s|ing)?|new|generat\w+|writ(?:e|es|ten)|sav(?:e|es|ed)|outputs?"
    r"|produces?|emits?|cop(?:y|ies)|stor(?:e|es|ed)|put|defaults?|runtime"
)
# These are slow to compile, and needed only once something is missing.
_ANYWHERE = rf"(?i)\b(?:{_THE_PAST}|{_THE_FUTURE}|{_IN_DOUBT})\b"
BEFORE_COMMAND = rf"(?i)\b(?:{_AN_EXAMPLE}|{_A_BAN}|add|create)\b"
BEFORE_PATH = rf"(?i)\b(?:{_AN_EXAMPLE}|{_A_BAN}|{_TO_MAKE}|if)\b"

_CODE_AND_LINKS = re.compile(r"`[^`]*`|\]\([^()]*\)")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?] +(?=[A-Z*])")
_ITEM = re.compile(r"\s*(?:(?:[-*+]|\d+[.)]) |\||#)")
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.:-])(?:foo|bar|baz|my|your|some|xxx+|xyz|v?N+|X+|Y)(?:$|[/_.:-])"
    r"|(?:^|/)(?:[a-z]|(?:\w+[_-])?name|new[_-]\w+|file|example)(?:$|[/.])"
    r"|\.\.\.|path/to|(?:^|/)(?:[mM]y|[yY]our|[nN]ew|[sS]ome|Foo)[A-Z]|Name(?:Here)?\b|YYYY"
)
NEAR = 3  # Rows that a wrapped sentence may take on either side.
LONGEST_LIST = 12


def is_placeholder(word: str) -> bool:
    return bool(_PLACEHOLDER.search(word))


def claims(text: Text, row: int, word: str, disclaimer: str) -> bool:
    """Whether `word` is said to exist: no `disclaimer` precedes it, and nothing casts doubt."""
    sentence = next((each for each in _sentences(text.prose, row) if word in each), "")
    lead = _lead(text.prose, row)
    before, whole = (
        _CODE_AND_LINKS.sub("", f"{lead} {part}")
        for part in (sentence.partition(word)[0], sentence)
    )
    return not re.search(disclaimer, before) and not re.search(_ANYWHERE, whole)


def _sentences(rows: list[str], row: int) -> list[str]:
    first = last = row
    while first > max(row - NEAR, 0) and rows[first - 1].strip() and not _ITEM.match(rows[first]):
        first -= 1
    for following in rows[row + 1 : row + 1 + NEAR]:
        if not following.strip() or _ITEM.match(following):
            break
        last += 1
    return _SENTENCE_END.split(" ".join(rows[first : last + 1]))


def _lead(rows: list[str], row: int) -> str:
    """Return the sentence with a colon that introduces the list or code that `row` is in."""
    if rows[row] and not _ITEM.match(rows[row]):
        return ""
    for above in reversed(rows[max(row - LONGEST_LIST, 0) : row]):
        if above.rstrip(" *").endswith(":"):
            return _SENTENCE_END.split(above)[-1]
        if above.startswith("#") or (above.strip() and not _ITEM.match(above)):
            break
    return ""
