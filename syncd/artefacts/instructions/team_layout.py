"""Where the team's rules go: the shared files, and the pieces of each agent's own."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

from syncd.artefacts import index
from syncd.artefacts.layout import Layout
from syncd.files import paths
from syncd.files.project import CONFIG, DEFAULT_IGNORES, RULES, SOURCE_IGNORE_FILE
from syncd.layers.existing import Existing
from syncd.layers.inventory import classify
from syncd.model.findings import Finding
from syncd.model.generated import part
from syncd.model.layout import Agent
from syncd.model.output import SHARED, Block, Output
from syncd.model.rule import Rule
from syncd.source.pack_ejection import ejected_files
from syncd.storage.carrying import Carried, carry
from syncd.storage.marked import Document, compose

EJECTED_RULES = ".agents/instructions"
RULE_FILE = re.compile(re.escape(RULES) + r"/[^`()\n]{1,4096}?\.md")


class TeamLayout(Layout):
    """Adapters see it as `model.layout.Layout`, which describes its methods."""

    def __init__(self, existing: Existing, rules: Sequence[Rule]) -> None:
        super().__init__(existing, rules)
        self._shared_rules = _by_folder(rule for rule in rules if rule.always and not rule.agents)

    def outputs(self) -> Iterator[Output | Finding]:
        yield from self.shared.values()
        yield from self._index[1]
        for adapter in self.config.adapters:
            yield from adapter.outputs(self)

    @cached_property
    def folders(self) -> list[str]:
        with_guests = (folder for folder, each in self.carried.items() if each.blocks)
        return sorted({"", *self._shared_rules, *with_guests})

    @cached_property
    def shared(self) -> dict[str, Output]:
        outputs = {}
        for folder in self.folders:
            path = paths.join(folder, SHARED)
            rules = (self.block(rule, path) for rule in self._shared_rules.get(folder, ()))
            pointers = () if folder else self._index[0]
            outputs[folder] = Output(path, (self.header(folder), *rules, *pointers))
        return outputs

    @cached_property
    def _index(self) -> tuple[tuple[Block, ...], list[Output]]:
        entries = [index.for_folder(each, paths.join(each, SHARED)) for each in self.folders[1:]]
        entries += [self.entry(rule) for rule in self.rules if not rule.always and not rule.agents]
        for adapter in self.config.adapters:
            if not adapter.slots:
                entries += [self.entry(rule, adapter.title) for rule in self.own(adapter)]
        return index.build(entries, "index")

    @cached_property
    def carried(self) -> dict[str, Carried]:
        """Other tools' blocks in each folder's shared file and twins."""
        groups: dict[str, dict[str, Document]] = defaultdict(dict)
        files = [file for file in self.existing.files.values() if not file.slot.suffix]
        with_guests = {file.folder for file in files if not self.existing.is_bare_run(file.path)}
        for file in sorted(files, key=lambda file: file.agent is not None):
            mirrors = file.slot.path == SHARED or (file.slot.twin and file.agent)
            if mirrors and file.path in self.project.files and file.folder in with_guests:
                document = self.document(file.path)
                enabled = file.agent is None or file.agent in self.config.agents
                if document.marked or (enabled and not document.unmanaged):
                    groups[file.folder][file.path] = document
        return {
            folder: carry(documents, self.existing.earlier) for folder, documents in groups.items()
        }

    def text_of(self, output: Output) -> str:
        folder = paths.parent(output.path)
        carried = self.carried_in(folder) if output is self.shared.get(folder) else None
        bare = self.existing.is_bare_run(output.path)
        now = Document() if bare else self.document(output.path)
        known = output.path in self.project.files and not now.unmanaged
        guests = tuple(now.foreign.values()) if known else ()
        document = Document.of(output, self.is_format_1)._replace(after=guests)
        if carried and self.is_format_1:
            document = document._replace(records=dict.fromkeys(carried.blocks, "0" * 12))
        return compose(carried.into(document) if carried else document)

    @property
    def may_overflow(self) -> bool:
        return self.config.overflow == "pointer"

    def guests(self, folder: str, lacking_in: str) -> dict[str, str]:
        if not (carried := self.carried_in(folder)):
            return {}
        kept = self.document(paths.join(folder, SHARED)).foreign
        blocks = carried.blocks | {name: kept[name] for name in carried.diverged if name in kept}
        is_shared = lacking_in in self.project.files
        there = self.document(lacking_in).foreign if is_shared else {}
        return {name: block.text for name, block in blocks.items() if name not in there}

    def handwritten(self, name: str) -> dict[str, bytes]:
        existing, project = self.existing, self.project
        return {
            file.folder: project.read(file.path) or b""
            for file in existing.all_files
            if file.slot.path == name and file.path in project.files
            if file.path not in existing.files or existing.is_unmanaged(file.path)
        }

    def is_instructions(self, path: str) -> bool:
        return classify(path) is not None

    def header(self, folder: str) -> Block:
        return part("header", folder=folder)

    def twin(self, folder: str, name: str) -> Output:
        shared, link = self.shared[folder], self.config.twin == "link"
        return shared._replace(path=paths.join(folder, name), twin_of=shared.path, link=link)

    def without_source(self) -> Self:
        """Give a plain file to each rule that a pointer may name, or no shared output holds."""
        layout = type(self)(self.existing, self.rules)
        linked = {path for rule in self.rules for path in RULE_FILE.findall(rule.body)}
        layout.moved = {
            rule.path: f"{EJECTED_RULES}/{rule.name}.md"
            for rule in self.rules
            if rule.path in linked or (not rule.include and (rule.agents or not rule.always))
        }
        return layout

    def ejected_sources(self, outputs: Iterable[Output]) -> list[str]:
        """Return the rules' files, empty ones too, and the config. The rest is not ours."""
        project, own = self.project, [rule.path for rule in self.rules if not rule.in_pack]
        empty = {path for path in project.walk(RULES) if path.lower().endswith(".md")} - {*own}
        sources = [*own, *ejected_files(project, self.config, self.rules), *sorted(empty), CONFIG]
        if project.content(SOURCE_IGNORE_FILE) == DEFAULT_IGNORES:
            sources.append(SOURCE_IGNORE_FILE)
        return sources

    def own(self, agent: Agent) -> list[Rule]:
        return [rule for rule in self.rules if agent.name in rule.agents]

    def beyond_shared(self, agent: Agent) -> list[Rule]:
        return [r for r in self.rules if r.is_for(agent.name) and (r.agents or not r.always)]

    def own_index(
        self, agent: Agent, wanted: Callable[[Rule], bool] | None = None
    ) -> tuple[tuple[Block, ...], list[Output]]:
        wanted = wanted or (lambda rule: bool(rule.folder) or not rule.always)
        entries = [self.entry(rule) for rule in self.own(agent) if wanted(rule)]
        return index.build(entries, f"{agent.name}-index")

    def own_blocks(
        self, agent: Agent, name: str
    ) -> tuple[dict[str, tuple[Block, ...]], list[Output]]:
        rules = _by_folder(rule for rule in self.own(agent) if rule.always)
        blocks = {
            folder: tuple(self.block(rule, paths.join(folder, name)) for rule in group)
            for folder, group in rules.items()
        }
        pointers, pages = self.own_index(agent)
        if pointers:
            blocks[""] = blocks.get("", ()) + pointers
        return blocks, pages


def _by_folder(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    groups: dict[str, list[Rule]] = {}
    for rule in rules:
        groups.setdefault(rule.folder, []).append(rule)
    return groups
