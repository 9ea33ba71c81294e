"""Finds what was changed in the outputs, in the source's terms."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from syncd.adopting import merging
from syncd.adopting.past import Past
from syncd.agents.output import Block
from syncd.files import paths
from syncd.outputs.document import Document, Key, Marked, key, wanted_blocks
from syncd.planning.drift import State, state
from syncd.planning.plan import Plan
from syncd.source.rule import Rule
from syncd.text import markers

_POINTER = re.compile(r"^- .*: `([^`]+\.md)`", re.MULTILINE)


class RuleEdit(NamedTuple):
    """Texts are as they would read in the rule's own file."""

    path: str
    line: int | None
    name: str
    rule: Rule | None  # None if the source no longer has it.
    base: str | None  # None if the version that was edited cannot be found.
    text: str  # Empty for a rule that was deleted.


class ScopeEdit(NamedTuple):
    path: str
    rule: Rule | None
    old: str  # Front matter, as the source gives it now.
    new: str
    source_changed: bool


class NewText(NamedTuple):
    path: str
    text: str
    on_top: bool = False
    pointer: str = ""  # The file that it names, if it is a line of the index that was changed.


Edit = RuleEdit | ScopeEdit | NewText


class Finder:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._layout = plan, plan.layout
        self._existing, self._past = plan.layout.existing, Past(plan.layout.project)
        self._rules = {rule.name: rule for rule in plan.layout.rules}

    def edits(self, path: str) -> Iterator[Edit]:
        found, output = self._existing.document(path), self._plan.outputs.get(path)
        unseen = {key(block): block for block in wanted_blocks(output)} if output else {}
        found, unmarked = _without_unmarked(found, unseen)
        for kept in unmarked:
            yield RuleEdit(path, None, kept.name, kept, kept.body, kept.body)
            del unseen["rule", kept.name]
        for block in found.blocks:
            wanted = unseen.pop(key(block), None)
            verdict = state(block, wanted)
            if verdict is State.EDITED or (verdict is State.REFORMATTED and block.kind == "rule"):
                yield from self._edited(path, found, block, wanted)
        for name, wanted in unseen.items():
            if wanted.kind == "rule" and (rule := wanted.rule):
                in_twin = any(self._are_twins(path, o) for o in self._holders.get(rule.name, ()))
                old = self._past.deleted(path, found, name, rule.path, in_twin)
                if old and old.kind == "rule":
                    base = self._speller(rule, path)(old.text)
                    yield RuleEdit(path, None, rule.name, rule, base, "")
        yield from (NewText(path, text, text in found.before) for text in found.loose)

    def _are_twins(self, *files: str) -> bool:
        outputs = [self._plan.outputs.get(path) for path in files]
        return len({each and (each.twin_of or each.path) for each in outputs}) == 1

    def _edited(
        self, path: str, found: Document, block: Marked, wanted: Block | None
    ) -> Iterator[Edit]:
        base = self._base(path, block, wanted)
        rule = self._rules.get(block.name)
        if block.kind == "front":
            only = [self._rules.get(each.name) for each in found.blocks if each.kind == "rule"]
            old = wanted.text if wanted else ""
            yield ScopeEdit(path, only[0] if len(only) == 1 else None, old, block.text, base != old)
        elif block.kind == "part":
            old = base or (wanted.text if wanted else "")
            if text := merging.added(old, block.text):
                named = set(_POINTER.findall(text)).intersection(_POINTER.findall(old))
                yield NewText(path, text, block.name == "header", min(named, default=""))
        elif not rule and (heir := self._renamed(path, block)):
            text = self._speller(heir, path)(block.text)
            yield RuleEdit(path, block.line, heir.name, heir, heir.body, text)
        elif not rule:
            yield RuleEdit(path, block.line, block.name, None, base, block.text)
        else:
            spell = self._speller(rule, path)
            base, text = base and spell(base), spell(block.text)
            if block.kind == "excerpt":
                base, text = self._as_whole(rule, base, text)
            yield RuleEdit(path, block.line, rule.name, rule, base, text)

    def _renamed(self, path: str, block: Marked) -> Rule | None:
        """The one rule of this file that says what the block did before it was edited."""
        output = self._plan.outputs.get(path)
        whole = (each for each in output.blocks if each.kind == block.kind) if output else ()
        same = [each.rule for each in whole if markers.checksum(each.text) == block.checksum]
        return same[0] if len(same) == 1 and block.kind == "rule" else None

    @staticmethod
    def _as_whole(rule: Rule, excerpt: str | None, edited: str) -> tuple[str | None, str]:
        """An edit of an excerpt as one of the whole rule, so that what was cut is not deleted."""
        if excerpt is not None and not merging.added(rule.body, excerpt):
            return rule.body, merging.widened(excerpt, edited, rule.body)
        return None, "\n\n".join(filter(None, [rule.body, merging.added(rule.body, edited)]))

    def _base(self, path: str, block: Marked, wanted: Block | None) -> str | None:
        if wanted and markers.same_gist(markers.checksum(wanted.text), block.checksum):
            return wanted.text
        others = [each for each in self._holders.get(block.name, ()) if each != path]
        for other in others:
            for copy in self._existing.document(other).blocks:
                if key(copy) == key(block) and markers.checksum(copy.text) == block.checksum:
                    return copy.text
        return self._past.base(block, [path, *others])

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        """The files that have each rule now."""
        holders: dict[str, list[str]] = {}
        for path in self._existing.files:
            for block in self._existing.document(path).blocks:
                if block.kind == "rule":
                    holders.setdefault(block.name, []).append(path)
        return holders

    def _speller(self, rule: Rule, path: str) -> Callable[[str], str]:
        """Turns the rule's text in an output back into the source's spelling of its links."""
        layout, folder = self._layout, paths.parent(path)

        def back(text: str) -> str:
            return layout.rebased(text, folder, rule.base)

        rendered = back(layout.block(rule, path).text).split("\n")
        as_written = dict(zip(rendered, rule.body.split("\n"), strict=False))
        return lambda text: "\n".join(as_written.get(x, x) for x in back(text).split("\n"))


def _without_unmarked(found: Document, wanted: Mapping[Key, Block]) -> tuple[Document, list[Rule]]:
    """A rule that has lost only its marker now ends the block above. It was not deleted."""
    there, blocks, rules = set(map(key, found.blocks)), list(found.blocks), list[Rule]()
    for lost in reversed([each for name, each in wanted.items() if name not in there]):
        for place, block in enumerate(blocks if lost.rule and lost.kind == "rule" else ()):
            above = block.text.removesuffix(lost.text)
            own = wanted.get(key(block))
            if above.endswith("\n") and not block.intact and not (own and lost.text in own.text):
                blocks[place] = block._replace(text=above.rstrip("\n"))
                rules += filter(None, [lost.rule])
                break
    return found._replace(blocks=tuple(blocks)), rules
