"""What Claude Code loads: at launch, and then after each file that it reads."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from syncd.agents.loading import Load, Piece, Reason, Scope, Session, Skip
from syncd.files import paths
from syncd.files.tree import Tree, per_tree

from ..common.git import folders_between, git_root
from ..common.names import near_misses
from ..common.text import read_pieces
from . import patterns
from .documents import length, whole_lines
from .imports import File, Walk
from .memory import add_memory
from .rules import Rules, rules_in, unmatched
from .settings import Mode, settings_for

SHARED = ("CLAUDE.md", ".claude/CLAUDE.md")
LOCAL = "CLAUDE.local.md"
AGENTS = ("AGENTS.md", ".claude/AGENTS.md")

# Characters of one file that is loaded on demand.
LIMIT, SMALL_WINDOW_LIMIT = 150_000, 40_000
AGENTS_LIMIT, AGENTS_PREVIEW = 100_000, 2_000

_OFF = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"


def load(tree: Tree, session: Session) -> Load:
    run = _Run(tree, session)
    run.launch()
    for path in session.reads:
        run.read(path)
    return run.finish()


class _Run:
    def __init__(self, tree: Tree, session: Session) -> None:
        self.tree, self.session = tree, session
        self.settings = settings_for(tree, session)
        self.excludes = self.settings.excludes()
        self.mode, self.mode_file = self.settings.mode()
        self.result = Load()
        self.sent: dict[str, File] = {}  # By real path.
        self.opened: set[str] = set()  # What the agent has read itself.
        self.hider: str | None = None  # The file that switches every AGENTS.md off.
        self.rules: dict[str, Rules] = {}  # The folders of rules that have been met.

    def launch(self) -> None:
        walk, settings = self.walk(), self.settings
        files = list(walk.files(f"{settings.managed}/CLAUDE.md", Scope.MANAGED))
        files += self.plain_rules(walk, f"{settings.managed}/.claude/rules", Scope.MANAGED)
        files += walk.files(f"{settings.config}/CLAUDE.md", Scope.USER)
        files += self.plain_rules(walk, f"{settings.config}/rules", Scope.USER)
        folders = paths.lineage(self.session.cwd)
        by_folder = {folder: self.launch_folder(walk, folder) for folder in folders}
        known = [*files, *(file for each in by_folder.values() for file in each)]
        for folder, own in by_folder.items():
            files += own
            if not self.is_main_checkout(folder):
                files += self.agents_files(folder, self.hider, known)
        for file in files:
            if self.mode is Mode.MANAGED_ONLY and file.scope is not Scope.MANAGED:
                self.skip(file, Reason.SETTING, "{by} allows managed files only", self.mode_file)
            else:
                self.send(file, file.piece())
        add_memory(self.tree, self.session, settings, self.result)

    def launch_folder(self, walk: Walk, folder: str) -> list[File]:
        shared: list[File] = []
        rules: list[File] = []
        if not self.is_main_checkout(folder):
            shared = self.named(walk, folder, SHARED)
            if folder != self.session.home:
                rules = self.plain_rules(walk, paths.join(folder, ".claude/rules"))
        local = self.named(walk, folder, (LOCAL,), Scope.LOCAL)
        self.hider = self.hider or next((file.path for file in shared + local), None)
        return shared + rules + local

    def read(self, path: str) -> None:
        self.result.pieces += read_pieces(self.tree, path)
        self.opened.add(path)
        cwd, settings = self.session.cwd, self.settings
        if not paths.is_within(path, cwd) or not paths.is_within(self.tree.real(path), cwd):
            return
        walk = self.walk()
        files = self.path_rules(walk, f"{settings.managed}/.claude/rules", cwd, path, Scope.MANAGED)
        files += self.path_rules(walk, f"{settings.config}/rules", cwd, path, Scope.USER)
        below = [
            folder
            for folder in folders_between(cwd, paths.parent(path))[1:]
            if "/.claude/worktrees/" not in folder[len(cwd) :]
        ]
        hiders = {}
        for folder in below:
            own = self.named(walk, folder, SHARED) + self.named(walk, folder, (LOCAL,), Scope.LOCAL)
            hiders[folder] = self.hider or next((file.path for file in own), None)
            rules = paths.join(folder, ".claude/rules")
            files += own + self.plain_rules(replace(walk, seen=dict(walk.seen)), rules)
            files += self.path_rules(walk, rules, folder, path)
        for folder in paths.lineage(cwd):
            if folder != self.session.home and not self.is_main_checkout(folder):
                files += self.path_rules(walk, paths.join(folder, ".claude/rules"), folder, path)
        small = settings.is_on("CLAUDE_CODE_DISABLE_1M_CONTEXT")
        for file in files:
            if file.real not in self.sent and file.path not in self.opened:
                self.send(file, _within(file, path, SMALL_WINDOW_LIMIT if small else LIMIT))
        for folder in below:
            known = [file for file in files if paths.parent(file.path) == folder]
            for file in self.agents_files(folder, hiders[folder], known):
                if file.real not in self.sent and file.path not in self.opened:
                    self.send(file, _whole_or_preview(file, path))

    def finish(self) -> Load:
        """A file that was passed over once and loaded later is no skip."""
        loaded = {file.path for file in self.sent.values()}
        skips = [skip for skip in dict.fromkeys(self.result.skips) if skip.path not in loaded]
        for rules in self.rules.values():
            dormant = rules.dormant.copy()
            for real in self.sent:
                dormant.pop(real, None)
            skips += dormant.values()
            skips += rules.misnamed
        return Load(self.result.pieces, skips)

    def walk(self) -> Walk:
        return Walk(self.tree, self.session, self.settings, self.excludes, self.result.skips)

    def named(
        self, walk: Walk, folder: str, names: tuple[str, ...], scope: Scope = Scope.PROJECT
    ) -> list[File]:
        self.result.skips += near_misses(self.tree, folder, names, scope)
        found = _present(self.tree, folder, names, self.session.home)
        return [file for path in found for file in walk.files(path, scope)]

    def agents_files(self, folder: str, hider: str | None, known: list[File]) -> list[File]:
        files = self.named(self.walk(), folder, AGENTS)
        kept = []
        for file in files:
            twin = next((each for each in known if _same(each, file)), None)
            if twin:
                self.skip(file, Reason.REPEAT, "the same text as {by}", twin.path)
            elif self.mode in (Mode.CLAUDE_ONLY, Mode.MANAGED_ONLY):
                self.skip(file, Reason.SETTING, "turned off in {by}", self.mode_file)
            elif hider and self.mode is Mode.EITHER:
                self.skip(file, Reason.HIDDEN, "hidden by {by}", hider)
            else:
                kept.append(file)
                known.append(file)
        return kept

    def rules_in(self, folder: str, scope: Scope) -> Rules:
        if folder not in self.rules:
            self.rules[folder] = rules_in(
                self.tree, folder, scope, self.session.home, self.excludes
            )
        return self.rules[folder]

    def rule_files(self, walk: Walk, rules: Iterable[str], scope: Scope) -> Iterator[File]:
        for path in rules:
            if self.tree.real(path) == path or walk.may_reach(path, scope):
                yield from walk.files(path, scope)
            else:
                cause = "a link that leads outside the start folder"
                self.result.skips.append(Skip(path, Reason.OUTSIDE, cause, scope=scope))

    def plain_rules(self, walk: Walk, folder: str, scope: Scope = Scope.PROJECT) -> list[File]:
        """Each file that a rule imports goes by its own `paths`."""
        files = list(self.rule_files(walk, self.rules_in(folder, scope).active, scope))
        self.result.skips += (unmatched(f.path, scope) for f in files if f.document.patterns)
        return [file for file in files if not file.document.patterns]

    def path_rules(
        self, walk: Walk, folder: str, base: str, path: str, scope: Scope = Scope.PROJECT
    ) -> list[File]:
        relative = paths.relative(path, base)
        return [
            file
            for file in self.rule_files(
                walk, self.rules_in(folder, scope).candidates(relative), scope
            )
            if file.document.patterns and patterns.matches(file.document.patterns, relative)
        ]

    def is_main_checkout(self, folder: str) -> bool:
        """Whether the session is in a worktree, and `folder` is in the checkout around that."""
        root = git_root(self.tree, self.session.cwd) or self.session.cwd
        main = self.settings.project
        return root != main and paths.is_within(folder, main) and not paths.is_within(folder, root)

    def send(self, file: File, piece: Piece) -> None:
        if self.settings.is_on(_OFF):
            self.skip(file, Reason.SETTING, f"{_OFF} is set", None)
        else:
            self.sent[file.real] = file
            self.result.pieces.append(piece)

    def skip(self, file: File, reason: Reason, cause: str, by: str | None) -> None:
        self.result.skips.append(Skip(file.path, reason, cause, by, file.scope))


@per_tree
def _present(tree: Tree, folder: str, names: tuple[str, ...], home: str) -> list[str]:
    found = (paths.join(folder, name) for name in names if folder != home or "/" not in name)
    return list(filter(tree.is_file, found))


def _same(one: File, other: File) -> bool:
    return one.real == other.real or one.document.text.strip() == other.document.text.strip()


def _within(file: File, trigger: str, limit: int) -> Piece:
    piece = file.piece(trigger)
    kept = whole_lines(piece.text, limit)
    if not piece.text[len(kept) :].strip():
        return piece
    return replace(
        piece, text=kept, cut=file.document.cut_at(len(kept), f"over {limit:,} characters")
    )


def _whole_or_preview(file: File, trigger: str) -> Piece:
    piece, heading = file.piece(trigger), length(f"Contents of {file.path}:\n\n")
    if heading + length(piece.text) <= AGENTS_LIMIT:
        return piece
    kept = whole_lines(piece.text, AGENTS_PREVIEW - heading)
    cause = f"over {AGENTS_LIMIT:,} characters, so only a preview is sent"
    return replace(piece, text=kept, cut=file.document.cut_at(len(kept), cause))
