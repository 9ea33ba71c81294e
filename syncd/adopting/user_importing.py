"""Takes handwritten user-level files, and edits to outputs, into the user's source."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import tomli_w

from syncd.adapters import ADAPTERS
from syncd.adopting.adopter import Adopter, Adoption
from syncd.adopting.importing.draft import Draft, name_all
from syncd.adopting.importing.handwritten import Importer, Intake
from syncd.adopting.importing.known import Known
from syncd.adopting.importing.originals import Original
from syncd.adopting.importing.sections import is_file_title
from syncd.artefacts.plan import Plan
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import CONFIG, RULES
from syncd.layers.existing import Existing
from syncd.layers.home import Home
from syncd.layers.inventory import InstructionFile
from syncd.layers.user_files import UserExisting
from syncd.layers.user_source import read_with
from syncd.model import generated
from syncd.planning.user_loading import UserSurvey
from syncd.source.config import VERSION, Config
from syncd.text import markdown

_LONE_IMPORT = re.compile(r"(?m)^(?:[-*+] +)?@(\S+)[ \t]*$\n?")


class UserImporter(Importer):
    def __init__(self, existing: Existing, intake: Intake) -> None:
        assert isinstance(existing, UserExisting)
        super().__init__(existing, intake)
        self.home, self.places = existing.home, existing.places
        loads = map(UserSurvey(existing).load, existing.config.adapters)
        self.readers = Counter(
            path for load in loads for path in {self.home.relative(p.path) for p in load.pieces}
        )

    def known(self, folder: str, agent: str = "") -> Known:
        return super().known("", agent)

    def take(self, found: Sequence[Original]) -> None:
        """The file of an agent that is not enabled is only copied: that agent still needs it."""
        enabled = self.existing.config.agents
        self.intake.cleared += [each.clearing for each in found if each.file.agent in enabled]
        main = [self._without_bridges(each) for each in found if not each.file.slot.suffix]
        if main:
            self._folder(self.home.base, main)
        for each in found:
            if each.file.slot.suffix and each.file.agent:
                self._rule_file(each, each.file.agent)
        for draft in self.intake.drafts:
            if not draft.numbered:
                file = self.existing.files[draft.origin]
                name = paths.relative(self.places[draft.origin][0].name, file.slot.path)
                draft.name = name.removesuffix(file.slot.suffix)
            draft.folder = ""

    def _is_everyones(self, each: Original, first: Original, group: list[Original]) -> bool:
        """The first agent's text, and any that several agents share today."""
        return each.file.agent == first.file.agent or self.readers[each.file.path] > 1

    def _without_bridges(self, original: Original) -> Original:
        """An import of another agent's file would now bring every rule a second time."""

        def kept(line: re.Match[str]) -> str:
            spelling = re.sub("^~(?=/)", lambda _: self.home.session.home, line[1])
            target = self.home.relative(paths.resolve(f"/{original.base}", spelling))
            file = self.existing.files.get(target)
            is_bridge = file and not file.slot.suffix and file.agent in self.existing.config.agents
            return "" if is_bridge else line[0]

        text = _LONE_IMPORT.sub(kept, original.text)
        is_bare = text != original.text and all(map(is_file_title, markdown.chunks(text)))
        return original._replace(text="" if is_bare else text)


class UserAdopter(Adopter):
    def __init__(self, plan: Plan, keep: str | None) -> None:
        super().__init__(plan, keep)
        self.importer = UserImporter(self.existing, self.intake)

    def _files(self, only: Collection[str]) -> tuple[list[InstructionFile], list[InstructionFile]]:
        outputs, handwritten = super()._files(only)
        return outputs, _with_text(self.existing, handwritten)


def adoption(plan: Plan, only: Collection[str], keep: str | None) -> Adoption:
    return UserAdopter(plan, keep).run(only)


def start(home: Home, agents: Sequence[str] | None) -> tuple[list[Change], Intake]:
    """The edits that `init` makes. By default it enables each agent that has a folder."""
    installed = {name for name, each in home.agents.items() if home.tree.is_folder(each.folder)}
    agents = agents or [name for name, a in ADAPTERS.items() if a.standard or name in installed]
    existing, intake = UserExisting(home, Config(agents=list(agents))), Intake()
    files = _with_text(existing, existing.files.values())
    others = (file for file in files if file.agent not in agents)
    intake.remarks += [(f.path, f"is left alone: {f.agent} is not enabled") for f in others]
    importer = UserImporter(existing, intake)
    rules = read_with(home, existing.config).rules  # As `eject` leaves some.
    for rule in (rule for rule in rules if rule.always):
        for agent in rule.agents or ("",):
            importer.known("", agent).add(rule.body)
    importer.take(importer.read(f for f in files if f.agent in agents or importer.readers[f.path]))
    if not intake.drafts and not rules:
        intake.drafts.append(Draft("", "overview", generated.text("user_starter"), numbered=True))
    name_all(intake.drafts, home.walk(RULES))
    settings = tomli_w.dumps({"version": VERSION, "agents": list(agents)})
    edits = [Change(draft.path, None, draft.text.encode()) for draft in intake.drafts]
    return [*edits, Change(CONFIG, None, settings.encode()), *intake.cleared], intake


def _with_text(existing: Existing, files: Iterable[InstructionFile]) -> list[InstructionFile]:
    """Blocks that a tool or the agent itself keeps there do not count."""
    own = (file for file in files if existing.files.get(file.path) == file)
    return [f for f in own if existing.is_marked(f.path) or existing.is_unmanaged(f.path)]
