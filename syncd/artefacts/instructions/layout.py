"""Where each rule goes: the shared files, and the pieces that adapters build their own from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from syncd.artefacts.instructions import index
from syncd.files import paths
from syncd.layers.existing import Existing
from syncd.model.adapter import Adapter
from syncd.model.findings import Finding
from syncd.model.generated import part
from syncd.model.output import SHARED, Block, Output
from syncd.model.rule import Rule
from syncd.storage.carrying import Carried, carry
from syncd.storage.marked import Document, Marked, compose
from syncd.text import markdown, references

_NOTHING = Carried()


class Layout:
    def __init__(
        self, existing: Existing, rules: Sequence[Rule], homes: Mapping[str, str] | None = None
    ) -> None:
        """`homes` has, by a rule's path, the file that pointers name if that is not its source."""
        self.existing, self.project, self.config = existing, existing.project, existing.config
        self.rules, self._homes = rules, homes or {}
        self._shared_rules = _by_folder(rule for rule in rules if rule.always and not rule.agents)

    def outputs(self) -> Iterator[Output | Finding]:
        yield from self.shared.values()
        yield from self._index[1]
        for adapter in self.config.adapters:
            yield from adapter.outputs(self)

    @cached_property
    def folders(self) -> list[str]:
        """Those that get a shared file, from the top down."""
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
                document = self.existing.document(file.path)
                enabled = file.agent is None or file.agent in self.config.agents
                if document.marked or (enabled and not document.unmanaged):
                    groups[file.folder][file.path] = document
        return {folder: carry(documents) for folder, documents in groups.items()}

    def carried_in(self, folder: str) -> Carried:
        return self.carried.get(folder, _NOTHING)

    def text_of(self, output: Output, carried: Carried | None = None) -> str:
        """What the file will hold, with other tools' blocks but without anyone's edits."""
        bare = self.existing.is_bare_run(output.path)
        now = Document() if bare else self.existing.document(output.path)
        known = output.path in self.project.files and not now.unmanaged
        guests = tuple(now.foreign.values()) if known else ()
        document = Document(tuple(map(Marked.of, output.blocks)), after=guests)
        return compose(carried.into(document) if carried else document)

    def header(self, folder: str) -> Block:
        return part("header", folder=folder)

    def block(self, rule: Rule, path: str) -> Block:
        """A rule as it must read in the file at `path`."""
        text = self.rebased(rule.body, rule.base, paths.parent(path)) if rule.refers else rule.body
        return Block("rule", rule.name, markdown.self_contained(text), rule)

    def rebased(self, text: str, old: str, new: str) -> str:
        return references.rebase(text, old, new, self.is_shared_file)

    def is_shared_file(self, path: str) -> bool:
        return path in self.project.files

    def entry(self, rule: Rule, only: str = "") -> index.Entry:
        return index.for_rule(rule, self._homes.get(rule.path, rule.text_path), only)

    def twin(self, folder: str, name: str, link: bool = False) -> Output:
        shared = self.shared[folder]
        return shared._replace(path=paths.join(folder, name), twin_of=shared.path, link=link)

    def own(self, adapter: Adapter) -> list[Rule]:
        """The rules that name this agent, and so stay out of the shared files."""
        return [rule for rule in self.rules if adapter.name in rule.agents]

    def beyond_shared(self, adapter: Adapter) -> list[Rule]:
        """The rules for this agent whose text no shared file holds."""
        return [r for r in self.rules if r.is_for(adapter.name) and (r.agents or not r.always)]

    def own_index(
        self, adapter: Adapter, wanted: Callable[[Rule], bool] | None = None
    ) -> tuple[tuple[Block, ...], list[Output]]:
        """Pointers to the agent's own rules: by default, all that not every session loads."""
        wanted = wanted or (lambda rule: bool(rule.folder) or not rule.always)
        entries = [self.entry(rule) for rule in self.own(adapter) if wanted(rule)]
        return index.build(entries, f"{adapter.name}-index")

    def own_blocks(
        self, adapter: Adapter, name: str
    ) -> tuple[dict[str, tuple[Block, ...]], list[Output]]:
        """For an agent with one file of its own in a folder: its blocks, and the index's pages."""
        rules = _by_folder(rule for rule in self.own(adapter) if rule.always)
        blocks = {
            folder: tuple(self.block(rule, paths.join(folder, name)) for rule in group)
            for folder, group in rules.items()
        }
        pointers, pages = self.own_index(adapter)
        if pointers:
            blocks[""] = blocks.get("", ()) + pointers
        return blocks, pages


def _by_folder(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    groups: dict[str, list[Rule]] = {}
    for rule in rules:
        groups.setdefault(rule.folder, []).append(rule)
    return groups
