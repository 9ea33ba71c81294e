"""Takes edits and handwritten files into rules, or finds the conflicts that stop that."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from syncd import fixes, wording
from syncd.adapters import ADAPTERS
from syncd.adopting import merging
from syncd.adopting.adoption import KEEP, KEEP_SOURCE, Adoption
from syncd.adopting.edits import Finder, NewText, RuleEdit, ScopeEdit, Unfit
from syncd.adopting.importing import originals, sections
from syncd.adopting.importing.draft import Draft, name_all, slug
from syncd.adopting.importing.handwritten import Intake, relink
from syncd.adopting.importing.importers import importer_for
from syncd.adopting.rule_files import RuleFiles
from syncd.artefacts.plan import Plan
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import RULES
from syncd.fixes import Fix, Hint
from syncd.layers.inventory import InstructionFile
from syncd.model.findings import Finding
from syncd.model.rule import Rule
from syncd.storage import splicing
from syncd.storage.marked import Fault
from syncd.text import diffs, globs


class Adopter(ABC):
    """Takes what was written in one layer's instruction files into that layer's rules."""

    home = RULES  # Of new rules.

    def __init__(self, plan: Plan, result: Adoption) -> None:
        self.plan, self.keep, self.result = plan, result.keep, result
        self.existing, self.project = plan.layout.existing, plan.layout.project
        self.rule_files, self.intake = RuleFiles(self.project), Intake()
        self.importer = importer_for(self.existing, self.intake)
        self.bodies: dict[str, str] = {}  # The new text of each rule that changes, by its name.

    @abstractmethod
    def files(self) -> tuple[list[InstructionFile], list[InstructionFile]]:
        """Return the outputs to look for edits in, and the handwritten files to take in."""

    @abstractmethod
    def take(self, handwritten: list[InstructionFile]) -> None:
        """Add the text of those files to `intake`."""

    def checked(self, edits: list[Change]) -> list[Change]:
        """Return the changes to the source as this layer may make them."""
        return edits

    def run(self) -> None:
        outputs, handwritten = self.files()
        finder = Finder(self.plan)
        edits = [edit for file in outputs for edit in finder.edits(file.path)]
        edits = [e for e in edits if not (isinstance(e, NewText) and self._is_beside_a_run(e))]
        by_rule: dict[str, list[RuleEdit]] = {}
        for edit in edits:
            if isinstance(edit, RuleEdit) and self._is_meant(edit):
                by_rule.setdefault(edit.name, []).append(edit)
            elif isinstance(edit, Unfit):
                is_chosen = self.keep == "source" or (self.keep and edit.can_be_forced)
                self.result.conflicts += [] if is_chosen else [edit.finding]
            elif isinstance(edit, ScopeEdit):
                self._rescope(edit)
        for group in by_rule.values():
            self._merge(group)
        self.learn_rules()
        for edit in edits:
            if isinstance(edit, NewText):
                self._place(edit)
        self.take(handwritten)
        self.result.settled |= {edit.path for edit in edits}
        self._finish()

    def broken(self, path: str, fault: Fault) -> None:
        if self.keep == "source":
            self.result.settled.add(path)
        else:
            hint = Fix("Mend it by hand, or discard the file's edits with {}.", KEEP_SOURCE)
            self.result.conflicts.append(Finding(fault.code, path, fault.cause, hint, fault.line))

    def _is_meant(self, edit: RuleEdit) -> bool:
        """Whether to take the edit. Ask before deleting a rule that may never have been seen."""
        if not edit.may_be_unseen or not edit.rule:
            return True
        if self.keep:
            return self.keep == "output"
        output, home = map(self.project.shown, (edit.path, edit.rule.path))
        doubt = f"whoever edited it may never have seen the rule `{edit.name}`, which it lacks"
        if self.result.ask:
            return self.result.ask(f"{output}: {doubt}. Delete {home}?")
        keeps, deletes = (fixes.adopt(edit.path, keep=side) for side in ("source", "output"))
        hint = Fix("Run {} to keep the rule and take the rest, or {} to delete it.", keeps, deletes)
        self.result.conflicts.append(Finding("edited", edit.path, doubt, hint))
        return False

    def _is_beside_a_run(self, new: NewText) -> bool:
        """Whether the text stands outside the run of a handwritten file, where it is source."""
        if new.path not in self.plan.layout.homes.relations:
            return False
        return new.text in splicing.outside(self.plan.layout.document(new.path).text)

    def _merge(self, group: Sequence[RuleEdit]) -> None:
        rule = group[0].rule
        if rule is None:
            return self._revive(group)
        git, shown, results = self.project.git, self.project.shown, {}
        for edit in group:
            merged = merging.settle(git, edit.base, rule.body, edit.text, self.keep)
            if merged is None:
                return self._conflict(edit, rule.body, _why(edit, rule.name, shown(rule.text_path)))
            results[edit] = merged
        body, first = rule.body, group[0]
        for edit, merged in results.items():
            both = merging.merge(git, rule.body, body, merged, None)
            if both is None or (body != merged and "" in (body, merged) and body != rule.body):
                if self.keep == "source":
                    return None
                other = shown(first.path)
                cause = f"`{rule.name}` was changed one way here and another in {other}"
                hint = Fix(
                    "To keep this one, run {}, then {}.",
                    fixes.adopt(edit.path, keep="output"),
                    fixes.adopt(first.path, keep="source"),
                )
                return self._conflict(edit, body, cause, hint, other)
            body = both
        if body != rule.body:
            self.bodies[rule.name] = body
            files = wording.listing(shown(edit.path) for edit in group)
            verb = "Switched off" if rule.in_pack else "Removed"
            removal = f"{verb} {shown(rule.path)}, as deleted in {files}"
            update = f"Updated {shown(rule.own_text_path)} from {files}"
            self.result.done.append(update if body else removal)

    def _revive(self, group: Sequence[RuleEdit]) -> None:
        """Settle edits to a rule that has since left the source."""
        for edit in {edit.text: edit for edit in reversed(group) if edit.text}.values():
            if self.keep == "output":
                self._place(NewText(edit.path, edit.text))
            elif not self.keep:
                cause = f"`{edit.name}` was edited here, and is gone from the source"
                self._conflict(edit, "", cause)

    def _conflict(
        self, edit: RuleEdit, other: str, cause: str, hint: Hint = KEEP, side: str = "the source"
    ) -> None:
        legend = f"(- {side}, + {self.project.shown(edit.path)})"
        diff = f"{legend}\n{diffs.short(other, edit.text, most=40)}"
        self.result.conflicts.append(Finding("edited", edit.path, cause, hint, edit.line, diff))

    def _rescope(self, edit: ScopeEdit) -> None:
        adapter, rule = ADAPTERS[self.existing.files[edit.path].agent or ""], edit.rule
        old, new = (adapter.read_rule(f"{text}\n") for text in (edit.old, edit.new))
        root = globs.escape(rule.folder) + "/" if rule and rule.folder else ""
        keys: dict[str, str | Sequence[str]] = {
            name: getattr(new, name)
            for name in ("when", "description")
            if getattr(new, name) != getattr(old, name)
        }
        if new.paths != old.paths:
            keys["paths"] = [glob.removeprefix(root) for glob in new.paths]
        is_sayable = not (new.fault or new.is_limited or (rule and rule.is_home))
        fits = rule and keys and is_sayable and all(g.startswith(root) for g in new.paths)
        if self.keep == "source" and (edit.source_changed or not fits):
            return
        if rule and fits and (self.keep or not edit.source_changed):
            self.rule_files.set_keys(rule, keys)
            home, output = map(self.project.shown, (rule.own_path, edit.path))
            self.result.done.append(f"Updated {home} from the front matter of {output}")
            return
        cause = "the front matter was edited, and " + (
            "the rule's own has changed too" if fits else "the source has no way to say the same"
        )
        hint = KEEP if fits else Fix("Change the rule's keys, then run {}.", KEEP_SOURCE)
        diff = diffs.short(edit.old, edit.new)
        self.result.conflicts.append(Finding("edited", edit.path, cause, hint, 1, diff))

    def learn_rules(self) -> None:
        """Tell the importer what the source says already, so that it is not taken in twice."""
        layout = self.plan.layout
        for rule in (r for r in (*layout.rules, *layout.homes.folders.values()) if r.always):
            for agent in rule.agents or ("",):
                self.importer.known(rule.folder, agent).add(self.bodies.get(rule.name, rule.body))
        for folder, output in self.plan.layout.shared.items():
            for block in output.blocks:
                self.importer.known(folder).add("" if block.rule else block.text)

    def _place(self, new: NewText) -> None:
        if new.pointer and self.keep != "output":
            cause = f"the index line for {new.pointer} was changed, and the index is generated"
            hint = Fix("Change that rule's keys instead, then run {}.", KEEP_SOURCE)
            if self.keep is None:
                diff = diffs.short("", new.text)
                self.result.conflicts.append(Finding("edited", new.path, cause, hint, diff=diff))
            return
        file, output = self.existing.files[new.path], self.plan.outputs.get(new.path)
        rules = [block.rule for block in output.blocks if block.rule] if output else []
        if file.slot.suffix and len(rules) == 1 and not rules[0].include:
            return self._extend(rules[0], new)
        is_own = bool(rules) and all(rule.agents for rule in rules) and not file.slot.replaces
        agent = file.agent if is_own and file.agent else ""
        text = originals.moved(self.existing, new.text, paths.parent(new.path), file.folder)
        if file.slot.suffix and file.agent and not output:  # The file of a rule that is gone.
            scope = ADAPTERS[file.agent].read_rule(self.existing.document(new.path).text)
            if scope.paths or scope.when:
                name = paths.name(new.path).removesuffix(file.slot.suffix)
                draft = Draft(new.path, name, text, file.folder, scope.paths, scope.when)
                self.intake.drafts.append(draft)
                return
        known = self.importer.known(file.folder, agent)
        rest = text if known.rest(text) or not known.share_of(text) else ""
        known.add(text)
        for name, body in sections.split(rest):
            name = slug(body.partition("\n")[0], 30) if name == "overview" else name
            draft = Draft(new.path, name, body, file.folder, agents=(agent,) if agent else ())
            self.intake.drafts.append(replace(draft, numbered=True))

    def _extend(self, rule: Rule, new: NewText) -> None:
        """Add the text at the rule's edge, unless the source or another copy has put it there."""
        text = originals.moved(self.existing, new.text, paths.parent(new.path), rule.base)
        body = self.bodies.get(rule.name, rule.body)
        if new.on_top and not f"{body}\n\n".startswith(f"{text}\n\n"):
            self.bodies[rule.name] = f"{text}\n\n{body}"
        elif not new.on_top and not f"\n\n{body}".endswith(f"\n\n{text}"):
            self.bodies[rule.name] = f"{body}\n\n{text}"
        else:
            return
        rule_file, origin = map(self.project.shown, (rule.own_path, new.path))
        self.result.done.append(f"Updated {rule_file} from {origin}")

    def _finish(self) -> None:
        result, drafts = self.result, self.intake.drafts
        for rule in (*self.plan.layout.rules, *self.plan.layout.homes.folders.values()):
            if rule.name in self.bodies:
                self.rule_files.set_body(rule, self.bodies[rule.name])
        name_all(drafts, self.project.walk(self.home), self.home)
        relink(drafts)
        new = [Change(draft.path, None, draft.text.encode()) for draft in drafts]
        result.done += map(self._added, drafts)
        result.remarks += self.intake.remarks
        for path in dict.fromkeys(draft.origin for draft in drafts):
            output = self.plan.outputs.get(path)
            if output and any(b.rule for b in output.blocks) and not self.existing.is_marked(path):
                remark = "had no markers, so it only added rules. Remove any that it replaces"
                result.remarks.append((path, remark))
        result.edits += self.checked([*new, *self.rule_files.changes(), *self.intake.cleared])

    def _added(self, draft: Draft) -> str:
        line = f"Added {self.project.shown(draft.path)} from {self.project.shown(draft.origin)}"
        only = wording.listing(ADAPTERS[name].title for name in draft.agents)
        return f"{line}, for {only} only" if only else line


def _why(edit: RuleEdit, name: str, home: str) -> str:
    """Return why the edit and the rule in the file `home` cannot be merged."""
    if edit.base is None:
        return (
            f"`{name}` was changed here and in {home}, and the version that both "
            "started from is neither in git nor in the history"
        )
    verb = "changed" if edit.text else "deleted"
    return f"`{name}` was {verb} here, and the same lines were changed in {home}"
