"""Finds what was changed in the outputs, in the source's terms."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from syncd.adopting import lost_markers, merging
from syncd.adopting.past import Past
from syncd.artefacts.plan import Plan
from syncd.files import paths
from syncd.model.output import Block
from syncd.model.rule import Rule
from syncd.storage.blocks import state
from syncd.storage.drift import State
from syncd.storage.marked import Document, Marked, key, wanted_blocks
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


class Tidying(NamedTuple):
    """The file must be written anew, though the source takes nothing from this."""

    path: str


Edit = RuleEdit | ScopeEdit | NewText | Tidying


class Finder:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._layout = plan, plan.layout
        self._existing, self._past = plan.layout.existing, Past(plan.layout.project)
        self._rules = {rule.name: rule for rule in plan.layout.rules}

    def edits(self, path: str) -> Iterator[Edit]:
        found, output = self._existing.document(path), self._plan.outputs.get(path)
        blocks = wanted_blocks(output) if output else ()
        wanted, there = {key(block): block for block in blocks}, set(map(key, found.blocks))

        def deleted(block: Block) -> Marked | None:
            if not (rule := block.rule) or block.kind != "rule" or key(block) in there:
                return None
            in_twin = any(self._are_twins(path, o) for o in self._holders.get(rule.name, ()))
            old = self._past.deleted(path, found, key(block), rule.path, in_twin)
            return old if old and old.kind == "rule" else None

        mended = lost_markers.restored(found, blocks, deleted)
        if mended != found:
            yield Tidying(path)
        for block in mended.blocks:
            verdict = state(block, wanted.get(key(block)))
            if verdict is State.EDITED or (verdict is State.REFORMATTED and block.kind == "rule"):
                yield from self._edited(path, mended, block, wanted.get(key(block)))
        there.update(map(key, mended.blocks))
        for gone in blocks:
            if (rule := gone.rule) and (old := deleted(gone)):
                yield RuleEdit(path, None, rule.name, rule, self._speller(rule, path)(old.text), "")
        yield from (NewText(path, text, text in mended.before) for text in mended.loose)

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
        elif not rule and (heir := self._renamed(found, block)):
            text = self._speller(heir, path)(block.text)
            edit = RuleEdit(path, block.line, heir.name, heir, heir.body, text)
            yield edit if text else Tidying(path)
        elif not rule:
            yield RuleEdit(path, block.line, block.name, None, base, block.text)
        else:
            spell = self._speller(rule, path)
            base, text = base and spell(base), spell(block.text)
            if block.kind == "excerpt":
                base, text = self._as_whole(rule, base, text)
            yield RuleEdit(path, block.line, rule.name, rule, base, text)

    def _renamed(self, found: Document, block: Marked) -> Rule | None:
        """Return the one rule that says what the block did before it was edited."""
        rules = self._by_checksum.get(block.checksum, {})
        if len(rules) != 1 or block.kind != "rule":
            return None
        [rule] = rules.values()
        # An edit under the new name as well is a conflict, which only a person can settle.
        has_edit = any(each.name == rule.name and not each.intact for each in found.blocks)
        return None if has_edit else rule

    @cached_property
    def _by_checksum(self) -> dict[str, dict[str, Rule]]:
        rules: dict[str, dict[str, Rule]] = {}
        for output in self._plan.outputs.values():
            for block in output.blocks:
                if block.rule and block.kind == "rule":
                    rules.setdefault(markers.checksum(block.text), {})[block.name] = block.rule
        return rules

    @staticmethod
    def _as_whole(rule: Rule, excerpt: str | None, edited: str) -> tuple[str | None, str]:
        """Return an excerpt's edit as one of the whole rule, so that what was cut is kept."""
        if excerpt is not None and not merging.added(rule.body, excerpt):
            return rule.body, merging.widened(excerpt, edited, rule.body)
        return None, "\n\n".join(filter(None, [rule.body, merging.added(rule.body, edited)]))

    def _base(self, path: str, block: Marked, wanted: Block | None) -> str | None:
        if wanted and markers.is_sum_of(block.checksum, wanted.text):
            return wanted.text
        if not wanted and (rule := self._by_checksum.get(block.checksum, {}).get(block.name)):
            return self._layout.block(rule, path).text  # It has only moved to another file.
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
        """Return a function that respells an output's links as the rule's source has them."""
        layout, folder = self._layout, paths.parent(path)

        def back(text: str) -> str:
            return layout.rebased(text, folder, rule.base)

        rendered = back(layout.block(rule, path).text).split("\n")
        as_written = dict(zip(rendered, rule.body.split("\n"), strict=False))
        return lambda text: "\n".join(as_written.get(x, x) for x in back(text).split("\n"))
