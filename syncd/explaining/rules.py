"""Follows each rule of the source into the text that an agent gets."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from syncd.agents.loading import Reason, Role, Session
from syncd.explaining.account import Account, Loaded, estimate_tokens, utf8_size
from syncd.explaining.grid import Grid, Reach, Row, arrival
from syncd.files import paths
from syncd.files.project import RULES
from syncd.files.tree import Tree
from syncd.outputs import markers
from syncd.outputs.model import INDEX_FOLDER, SHARED
from syncd.source.rule import Rule
from syncd.text import globs

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_REWRITTEN = re.compile(r"@|\]\(|\]:")  # Imports and links change with the place they land in.
_SYNCD_FILE = re.compile(rf"(?:{re.escape(RULES)}|{re.escape(INDEX_FOLDER)})/.+?\.md\b")


@dataclass(frozen=True)
class _Received:
    """What one agent has of the rules, by their names."""

    whole: dict[str, list[Loaded]]
    partly: set[str]
    listed: set[str]
    waiting: set[str]
    pointers: str  # The generated lines that it sees or is led to.
    pointed: set[str]  # The files of syncd's own that those lines name.


class Tracer:
    """Serves any number of sessions on one tree."""

    def __init__(self, rules: Sequence[Rule], tree: Tree, root: str) -> None:
        self._rules, self._tree, self._root = rules, tree, root
        self._lines = {rule.name: _steady_lines(rule.body) for rule in rules}
        self._written = {line.strip() for rule in rules for line in rule.body.split("\n")}
        self._tokens = {rule.name: estimate_tokens(utf8_size(rule.body)) for rule in rules}
        self._carried: dict[str, list[str]] = {}
        self._texts: dict[str, tuple[frozenset[str], str]] = {}
        self._matchers: dict[str, Callable[[str], bool]] = {}

    def grid(self, accounts: Sequence[Account], session: Session) -> Grid:
        start = paths.relative(session.cwd, self._root)
        reads = [paths.relative(path, self._root) for path in session.reads]
        reads = [path for path in reads if not paths.escapes(path)]
        received = {each.adapter.name: self._received(each) for each in accounts}
        rows = []
        for rule in self._rules:
            applies = self._applies(rule, start, reads)
            cells = (self._reach(rule, applies, *each) for each in received.items())
            rows.append(Row(rule.name, tuple(cells), self._tokens[rule.name]))
        return Grid("rule", rows)

    def _reach(self, rule: Rule, applies: bool, agent: str, got: _Received) -> Reach:
        if rule.name in got.whole:
            return arrival(got.whole[rule.name])
        if rule.is_for(agent):
            if rule.name in got.waiting and not applies:
                return Reach.LATER
            if rule.name in got.listed or self._is_pointed_to(rule, got):
                return Reach.NAMED
        if rule.name in got.partly:
            return Reach.CUT
        return Reach.LOST if applies and rule.is_for(agent) else Reach.NONE

    def _is_pointed_to(self, rule: Rule, got: _Received) -> bool:
        if rule.text_path in got.pointed or (rule.include and _names(got.pointers, rule.include)):
            return True
        shared = paths.join(rule.folder, SHARED)
        carried = self._carried_by(paths.join(self._root, shared))
        return rule.name in carried and _names(got.pointers, shared)

    def _applies(self, rule: Rule, start: str, reads: Sequence[str]) -> bool:
        if rule.paths:
            return any(self._matches(glob, path) for glob in rule.globs for path in reads)
        return any(paths.is_within(path, rule.folder) for path in (start, *reads))

    def _matches(self, glob: str, path: str) -> bool:
        if not path.startswith(literal_start(glob)):
            return False  # Compiling thousands of globs would take seconds.
        if glob not in self._matchers:
            self._matchers[glob] = globs.matcher([glob])
        return self._matchers[glob](path)

    def _received(self, account: Account) -> _Received:
        whole: dict[str, list[Loaded]] = {}
        partly: set[str] = set()
        listed: set[str] = set()
        generated = []
        for file in account.loaded:
            if file.role is Role.LISTING:
                listed.update(self._carried_by(file.real))
                continue
            lines, pointers = self._read(file.text)
            if markers.OPENING.encode() in (self._tree.read(file.real) or b""):
                generated.append(pointers)
            for name in self._carried_by(file.real):
                if self._lines[name] <= lines and (self._lines[name] or not file.cut):
                    whole.setdefault(name, []).append(file)
                elif self._lines[name] & lines:
                    partly.add(name)
        unmatched = (skip.real for skip in account.skipped if skip.reason is Reason.UNMATCHED)
        waiting = {name for path in unmatched for name in self._carried_by(path)}
        return _Received(whole, partly, listed, waiting, *self._followed(generated))

    def _followed(self, texts: Iterable[str]) -> tuple[str, set[str]]:
        """The pointers, with those in the index files that they lead to."""
        pointers, pointed = list(texts), set[str]()
        for text in pointers:
            for path in set(_SYNCD_FILE.findall(text)) - pointed:
                pointed.add(path)
                if path.startswith(INDEX_FOLDER):
                    pointers.append(self._text_of(paths.join(self._root, path)))
        return "\n".join(pointers), pointed

    def _read(self, text: str) -> tuple[frozenset[str], str]:
        """The lines to look for rules in, and the part of the text that no rule's author wrote."""
        if text not in self._texts:
            lines = (line.strip() for line in text.split("\n"))
            others = "\n".join(line for line in lines if line not in self._written)
            self._texts[text] = _steady_lines(text), others
        return self._texts[text]

    def _carried_by(self, path: str) -> list[str]:
        """Goes by the file on disk, since some agents strip the markers."""
        if path not in self._carried:
            found = map(markers.FORM.fullmatch, markers.LINE.findall(self._text_of(path)))
            openings = (each for each in found if each and each["kind"] in ("rule", "excerpt"))
            names = (unquote(each["name"] or "") for each in openings)
            self._carried[path] = [name for name in names if name in self._lines]
        return self._carried[path]

    def _text_of(self, path: str) -> str:
        return (self._tree.read(path) or b"").decode(errors="replace")


def literal_start(glob: str) -> str:
    return re.split(r"[*?\[\\]", glob, maxsplit=1)[0]


def _steady_lines(text: str) -> frozenset[str]:
    """The lines that neither rendering nor an agent changes."""
    lines = (line.strip() for line in _COMMENT.sub("", text).split("\n"))
    return frozenset(line for line in lines if line and not _REWRITTEN.search(line))


def _names(text: str, path: str) -> bool:
    return path in text and bool(re.search(rf"(?:(?<![\w/.-])|(?<=\./)){re.escape(path)}", text))
