"""Takes edits to a copy back into the source, and takes in a skill that the user names."""

from collections.abc import Collection, Iterator

from syncd import fixes, wording
from syncd.adapters import read_json
from syncd.adopting import merging
from syncd.adopting.adoption import Adoption, choose_a_side
from syncd.artefacts import letter_case
from syncd.artefacts.plan import Plan
from syncd.artefacts.skills.copy import Copy
from syncd.artefacts.skills.source import File, read_file, read_skills, visible_files
from syncd.files import paths
from syncd.files.change import Change
from syncd.files.project import SKILLS, Project
from syncd.files.tree import Kind
from syncd.fixes import Fix
from syncd.layers import skill_places
from syncd.layers.skill_places import FOLDERS, RECORD, SKILL_FILE
from syncd.model.findings import Finding
from syncd.storage import record
from syncd.storage.drift import State
from syncd.text import sums

INSTALLERS_LOCK = "skills-lock.json"  # Of `npx skills`.


def named(project: Project, path: str, typed: str) -> str | None:
    """Return what `adopt` takes an argument for, if it is a skill's folder, file or name.

    A name becomes its folder in the source, which stands for every skill of that name.
    """
    if folder := skill_places.holder(path):
        real = project.real(folder)
        is_skill = project.kind(f"{real}/{SKILL_FILE}") or skill_places.has_record(project, real)
        top = real if skill_places.holder(real) == real else folder
        return top + path[len(folder) :] if is_skill else None
    is_name = "/" not in typed and project.kind(path) is not Kind.FILE
    if is_name and any(project.read(f"{each}/{typed}/{SKILL_FILE}") for each in FOLDERS):
        return f"{SKILLS}/{typed}"
    return None


class SkillAdopter:
    def __init__(self, plan: Plan, result: Adoption) -> None:
        self.plan, self.project, self.result = plan, plan.layout.project, result
        self.keep = result.keep
        self.visible = visible_files(self.project)
        skills = read_skills(self.project, self.visible)[0]
        self.old = {f"{s.folder}/{name}": file for s in skills for name, file in s.files.items()}
        self.new = dict(self.old)

    def run(self) -> None:
        only = self.result.only
        for copy in (copy for copy in self.plan.noted(Copy) if copy.is_recorded):
            whole = not only or copy.folder in only or copy.source in only
            for name in (*copy.edited, *copy.deleted):
                if whole or copy.path(name) in only:
                    self._take_edit(copy, name)
        folders = {skill_places.holder(path) or path for path in only}
        names = {paths.name(f) for f in folders if paths.parent(f) in (*FOLDERS, SKILLS)}
        for name in sorted(names):
            self._take_skill(name, folders)
        self.result.edits += self._changes()

    def _take_edit(self, copy: Copy, name: str) -> None:
        path, home = copy.path(name), f"{copy.source}/{name}"
        if name in copy.found and path not in self.project.files:
            return self._decline(path, "cannot become the team's: git ignores it")
        if not copy.skill and self.keep != "source":
            return self._revive(copy, path)
        self.result.settled.add(path)
        ours = self.new.get(home)
        theirs = read_file(self.project, path) if name in copy.found else None
        if not copy.skill or _same(ours, theirs):
            return None
        base = copy.base(name)
        if ours:
            untouched = base is not None and sums.with_lf(base) == sums.with_lf(ours.data)
        else:
            is_added = (
                name in copy.found and copy.state(name, copy.found[name], None) is State.EDITED
            )
            untouched = is_added and base is None and name not in copy.record
        if not untouched:
            merged = self._merged(base, ours, theirs) if ours and theirs else None
            if not merged and not self.keep:
                cause = f"this file was changed one way here, and another in {home}"
                cause += " or a second copy"
                return self.result.conflicts.append(
                    Finding("edited", path, cause, choose_a_side(path))
                )
            theirs = merged or merging.side(self.keep, ours, theirs)
        if theirs is None:
            self.new.pop(home, None)
            self.result.done.append(f"Removed {home}, as deleted in {copy.folder}")
        elif theirs != ours:
            self.new[home] = theirs
            self.result.done.append(f"{'Updated' if ours else 'Added'} {home} from {path}")

    def _revive(self, copy: Copy, path: str) -> None:
        """Settle an edit to a skill that has since left the source."""
        if self.keep == "output" and SKILL_FILE in copy.found:
            self._fill(copy.source, self._files(copy.folder), copy.folder)
            return
        cause = "this file was edited here, and its skill is gone from the source"
        restore = f"Bring back {copy.source}, or delete this file."
        hint = choose_a_side(copy.folder) if SKILL_FILE in copy.found else restore
        self.result.conflicts.append(Finding("edited", path, cause, hint))

    def _merged(self, base: bytes | None, ours: File, theirs: File) -> File | None:
        if base is None or any(map(sums.is_binary, sides := (base, ours.data, theirs.data))):
            return None
        try:
            old, one, two = (sums.with_lf(data).decode().strip("\n") for data in sides)
        except UnicodeDecodeError:
            return None
        if (text := merging.settle(self.project.git, old, one, two, self.keep)) is None:
            return None
        ending = "\r\n" if b"\r\n" in ours.data else "\n"
        return ours._replace(data=f"{text}\n".replace("\n", ending).encode())

    def _take_skill(self, name: str, asked: Collection[str]) -> None:
        """Make each folder of this name that is not ours yet a copy, or have it give way to one."""
        project, source = self.project, f"{SKILLS}/{name}"
        folders = [f for f in skill_places.entries(project) if paths.name(f) == name]
        unlinked = (f for f in folders if project.real(f) == f)
        others = [f for f in unlinked if not skill_places.has_record(project, f)]
        shared = {f: self._files(f) for f in others if SKILL_FILE in self.visible.get(f, ())}
        for each in (f for f in folders if f in asked or (source in asked and not shared)):
            if paths.parent(real := project.real(each)) not in (*FOLDERS, SKILLS):
                self._decline(
                    each, f"is a link to {real}: move that to {source}, and delete the link"
                )
            elif each in others and each not in shared:
                why = "it is a repository" if project.kind(f"{each}/.git") else "git ignores it"
                self._decline(each, f"cannot become the team's: {why}")
            if each in self.result.declined:
                self.result.declined.add(source)
        chosen = [each for each in shared if each in asked or source in asked]
        if not chosen:
            return
        top = f"{source}/"
        known = {p.removeprefix(top): file for p, file in self.new.items() if p.startswith(top)}
        winner = source if known and self.keep != "output" else chosen[0]
        files = known if winner == source else shared[winner]
        differing = [each for each, found in shared.items() if not _alike(found, files)]
        is_decided = self.keep and (winner == source or not set(chosen) & set(differing))
        if differing and not is_decided:
            hint = Fix("Run {}, or name the other.", fixes.adopt(winner, keep="output"))
            hint = choose_a_side(chosen[0]) if known else hint
            cause = f"this skill differs from {winner}"
            self.result.conflicts += (Finding("edited", each, cause, hint) for each in differing)
            return
        if winner != source:
            self._fill(source, files, winner)
        for folder, found in shared.items():
            # With a record, the folder is ours. The plan then brings it in line, or removes it.
            self.result.edits.append(Change(f"{folder}/{RECORD}", None, record.compose(source, {})))
            self.result.settled.update(f"{folder}/{each}" for each in found)
        if differing:
            self.result.done.append(f"Replaced {wording.listing(differing)}; the history keeps it")
        installed = read_json(project.tree, project.absolute(INSTALLERS_LOCK)).get("skills")
        if isinstance(installed, dict) and name in installed:
            why = f"still lists `{name}`: take it out, or its installer will overwrite the copies"
            self.result.remarks.append((INSTALLERS_LOCK, why))

    def _files(self, folder: str) -> dict[str, File]:
        names = self.visible.get(folder, ())
        return {name: read_file(self.project, f"{folder}/{name}") for name in names}

    def _fill(self, source: str, files: dict[str, File], origin: str) -> None:
        self.new = {path: f for path, f in self.new.items() if not paths.is_within(path, source)}
        self.new |= {f"{source}/{name}": file for name, file in files.items()}
        if (line := f"Added {source} from {origin}") not in self.result.done:
            self.result.done.append(line)

    def _decline(self, path: str, why: str) -> None:
        self.result.decline(path, why)
        self.result.declined |= {f"{path}/{SKILL_FILE}", skill_places.holder(path) or path}

    def _changes(self) -> Iterator[Change]:
        project = self.project
        for path in sorted(project.ignored(self.new.keys() - self.old.keys()))[:1]:
            hint = fixes.find_ignore_line(path)
            message = "git would ignore this file, so clones would lack it"
            self.result.conflicts.append(Finding("missing", path, message, hint))
        gone = letter_case.without_other_spellings(project, self.old, self.new)
        for path in sorted(gone):
            yield Change(path, project.content(path), None, handwritten=True)
        for path, file in self.new.items():
            if file != (old := self.old.get(path)):
                flips = bool(old and old.executable != file.executable)
                real = project.real(path) if old else path
                before = project.content(real)
                yield Change(real, before, file.data, True, file.executable, chmod=flips)


def _same(one: File | None, other: File | None) -> bool:
    return sums.with_lf(one.data) == sums.with_lf(other.data) if one and other else one is other


def _alike(one: dict[str, File], other: dict[str, File]) -> bool:
    return all(_same(one.get(name), other.get(name)) for name in {*one, *other})
