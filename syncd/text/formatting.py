"""What a text says, apart from how a formatter such as Prettier or markdownlint lays it out.

Checksums in committed outputs are computed from this, so a change here is a change of format.
"""

import re

from syncd.text import markdown

# Prettier reformats code in these languages inside fences too.
_REFORMATTED = re.compile(
    r"(?:[cm]?[jt]sx?|javascript|typescript|json[c5]?|s?css|less|graphql|gql|html|vue)\b"
)
# A formatter may add or drop quotes, separators, brackets and a lone bar.
_TOKEN = re.compile(r"""\w+|[^\s"';,()\\|]|\|(?:(?=\|)|(?<=\|\|))""")
_RULER = " \t>|:*_=-"  # Also under a heading or a table's head.
_AFTER_A_TITLE = " \t#.,;:!\u3002\uff0c\uff1b\uff1a\uff01"
_LINE_START = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)*")
_CODE_SPAN = re.compile(r"(?<!`)`++([^`]++)`++")
_AUTOLINK = re.compile(r"<([^\s<>]+)>")


def gist(text: str) -> str:
    if text.startswith("---\n") and text.endswith("\n---"):
        return _tokens(text)
    if "```" not in text and "~~~" not in text:
        return _prose(text)
    lines, parts, at = text.split("\n"), [], 0
    for start, end, language in markdown.fences(lines):
        indent = len(lines[start]) - len(lines[start].lstrip("> \t-*+.)0123456789"))
        parts += [_prose("\n".join(lines[at:start])), f"```{language}"]
        parts.append(_code(lines[start + 1 : end], language.lower(), indent))
        at = end + 1
    return "\n".join([*parts, _prose("\n".join(lines[at:]))])


def _prose(text: str) -> str:
    text = "\n".join(map(_words, text.split("\n"))).replace("_", "*")
    text = _AUTOLINK.sub(r"\1", text) if "<" in text else text
    parts = _CODE_SPAN.split(text) if "`" in text else [text]
    parts[::2] = [_inline(part) for part in parts[::2]]
    parts[1::2] = [f"`{span.strip()}`".replace("\\|", "|") for span in parts[1::2]]
    return " ".join(" ".join(parts).split())


def _words(line: str) -> str:
    """Without what makes the line a heading, a quote, a list item or a ruler."""
    if (item := line.removeprefix("- "))[:1].isalpha():  # Most lines.
        return item
    if not line.strip(_RULER):
        return ""
    if (title := line.lstrip(" \t")).startswith("#"):
        line = title.lstrip("#").rstrip(_AFTER_A_TITLE)
    start = _LINE_START.match(line)
    return line[start.end() :] if start else line


def _inline(text: str) -> str:
    return text.replace("|", " ").replace("\\", "").replace("'", '"')


def _code(lines: list[str], language: str, indent: int) -> str:
    if language in ("md", "markdown", "mdx"):
        return gist("\n".join(lines).strip("-\n"))
    lines = [line[:indent].lstrip("> \t") + line[indent:] for line in lines if line.strip("> \t")]
    if language in ("yaml", "yml"):
        return _outline(lines)
    if _REFORMATTED.match(language):
        return _tokens("\n".join(lines))
    return "\n".join(line.replace("\t", " ").rstrip().removeprefix("$ ") for line in lines)


def _tokens(code: str) -> str:
    return " ".join(_TOKEN.findall(code))


def _outline(lines: list[str]) -> str:
    """YAML, with the depth of each key in place of its indent. A list may be indented or not."""
    indents: list[int] = []
    words = []
    for line in lines:
        if key := re.match(r"( *)(- +)?[\w\"'.-]+:", line):
            indent = len(key[1]) + len(key[2] or "")
            indents = [*(each for each in indents if each < indent), indent]
            words.append(str(len(indents)))
        words.append(_tokens(line))
    return " ".join(filter(None, words))
