"""Git's pre-commit hook: one line for each project, in whatever hook is there already."""

import os
import re
import shlex
from pathlib import Path

from syncd.errors import Refusal
from syncd.files import paths
from syncd.files.git import Git
from syncd.writing import settings_files

_HEAD = "#!/bin/sh\n"
_ASIDE = "pre-commit.before-syncd"
_CHAIN = f'own="$(dirname "$0")/{_ASIDE}"; if [ -x "$own" ]; then exec "$own" "$@"; fi\n'
_SHELL = re.compile(r"#!.*[/ ](ba|da|k|z|a)?sh(\s|$)")
# Up to version 8, husky's preamble runs the script a second time, so our line follows it.
_PREAMBLE = re.compile(r"(#!.*\n)?(\s*\. .*husky\.sh.*\n)?")
_OWN_NAME = re.compile(r"\$0|\$\{0|BASH_SOURCE|argv\[[01]\]|PROGRAM_NAME|__filename")
_OWN_FOLDER = re.compile(r'dirname (-- )?"?\$\{?(0|BASH_SOURCE)')  # A move leaves that as it is.


class PreCommit:
    def __init__(self, top: str, root: str) -> None:
        self._git, self._top, self._folder = Git(top, True), top, paths.relative(root, top)
        folder = Path(self._git.place("--git-path", "hooks"))
        # Husky rewrites its own folder, whose scripts hand `sh` those of the folder above.
        self._husky = folder.name == "_" and (
            folder.parent.name == ".husky" or (folder / "husky.sh").exists()
        )
        self.file = (folder.parent if self._husky else folder) / "pre-commit"
        self.private = self.file.is_relative_to(self._git.place("--git-common-dir"))
        self._mark = f" # syncd hook for {shlex.quote(self._folder or '.')}\n"

    def install(self) -> bool:
        """Whether anything changed."""
        self._check_place()
        text = settings_files.read(self.file)
        if os.path.lexists(self.file) and not self._takes_a_line(text):
            self._set_aside(text)
            text = _HEAD + _CHAIN
        elif self._line() in text:
            return False
        text = self._without_line(text or _HEAD)
        text += "" if text.endswith("\n") else "\n"
        # First, since the rest may end in `exec` or `exit`.
        at = match.end() if (match := _PREAMBLE.match(text)) else 0
        settings_files.write(self.file, text[:at] + self._line() + text[at:], 0o777)
        return True

    def uninstall(self) -> bool:
        old = settings_files.read(self.file)
        text, aside = self._without_line(old), self.file.with_name(_ASIDE)
        if text == old or self.file.is_symlink():
            return False
        if text == _HEAD + _CHAIN and os.path.lexists(aside):
            aside.replace(self.file)
        elif text in (_HEAD, _HEAD + _CHAIN):
            self.file.unlink()
        else:
            settings_files.write(self.file, text)
        return True

    def _line(self) -> str:
        skipped = 'echo "syncd is not installed, so this commit is not checked." >&2'
        line = settings_files.if_installed(self._command(self.private), " || exit $?", skipped)
        if self._folder:  # Another branch may lack the project.
            line = f"if [ -d {shlex.quote('./' + self._folder)} ]; then {line}; fi"
        return line + self._mark

    def _command(self, private: bool) -> list[str]:
        folder = ["-C", self._folder] if self._folder else []
        return [*settings_files.program(private), *folder, "check", "--staged"]

    def _without_line(self, text: str) -> str:
        return re.sub(rf"(?m)^.*{re.escape(self._mark[:-1])}\r?\n", "", text)

    def _takes_a_line(self, text: str) -> bool:
        """Git skips a hook that is not executable, and adding ours must not switch it on."""
        if self.file.is_symlink() or not self.file.is_file() or "\0" in text:
            return False
        is_shell = _SHELL.match(text) or not text.startswith("#!")
        return self._husky or bool(is_shell and os.access(self.file, os.X_OK))

    def _set_aside(self, text: str) -> None:
        aside = self.file.with_name(_ASIDE)
        if os.path.lexists(aside):
            raise self._refusal(f"syncd would move this hook to {_ASIDE}, which exists")
        if _OWN_NAME.search(_OWN_FOLDER.sub("", text)) and os.access(self.file, os.X_OK):
            raise self._refusal("this hook looks at its own name, so syncd cannot move it aside")
        self.file.rename(aside)

    def _check_place(self) -> None:
        if not self._folder.isprintable():
            raise self._refusal("the project's folder has a control character in its name")
        if self.private or self.file.is_relative_to(self._top):
            return
        setting = self._git.run("config", "--show-scope", "core.hooksPath", fine=(0, 1))
        scope, _, value = os.fsdecode(setting).partition("\t")
        # A relative path gets here only through `..` or a link, which the project could supply.
        if scope not in ("local", "worktree") or not os.path.isabs(os.path.expanduser(value)):
            raise self._refusal("this hook lies outside the repository, and others may share it")

    def _refusal(self, message: str) -> Refusal:
        hint = f"Have it run `{shlex.join(self._command(False))}` yourself."
        return Refusal(message, hint, str(self.file))
