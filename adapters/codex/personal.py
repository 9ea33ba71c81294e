"""`developer_instructions` in the project's config: the one text that adds to `AGENTS.md`."""

import json
from collections.abc import Iterator

from syncd import fixes, wording
from syncd.files import paths
from syncd.files.tree import Overlay
from syncd.model.adapter import Personal
from syncd.model.findings import Finding
from syncd.model.layout import PersonalLayout
from syncd.model.output import Output
from syncd.text import toml

from .names import CONFIG, DEVELOPER_KEY
from .settings import read_toml, settings_for

_LEAD = "Codex gets no personal rules"


class DeveloperInstructions(Personal):
    def outputs(self, layout: PersonalLayout) -> Iterator[Output | Finding]:
        project, file = layout.project, layout.project.absolute(CONFIG)
        settings = settings_for(Overlay(layout.machine, {file: b""}), layout.session)
        existing = settings.get(DEVELOPER_KEY)
        user_config = layout.shown(f"{settings.home}/config.toml")
        user_file = layout.shown(f"{settings.home}/AGENTS.md")
        if layout.machine.real(settings.home) == paths.parent(file):
            message = f"{_LEAD}: this is its config for every project"
            yield Finding("undeliverable", CONFIG, message, f"Put them in {user_file}.")
            return
        if existing.path and str(existing.value).strip():
            where = layout.shown(existing.path)
            message = f"{_LEAD}: they would replace the `{DEVELOPER_KEY}` in {where}"
            yield Finding("undeliverable", CONFIG, message, fixes.connect(self.adapter.name))
            return
        yield layout.file(CONFIG, layout.own(self.adapter))
        if file in settings.ignored:
            table = f"[projects.{json.dumps(project.root, ensure_ascii=False)}]"
            hint = f'Add {table} with trust_level = "trusted" to {user_config}.'
            yield Finding("undeliverable", CONFIG, f"{_LEAD} until you trust this project", hint)
        for path in (*project.files, *project.listing.ignored):
            if not path.endswith(f"/{CONFIG}"):
                continue
            if DEVELOPER_KEY in read_toml(project.tree, project.absolute(path)):
                where = wording.place(path.removesuffix(f"/{CONFIG}"))
                message = f"{_LEAD} when started {where}: the `{DEVELOPER_KEY}` here replace them"
                yield Finding("undeliverable", path, message, "Make that text a rule instead.")

    def unwrap(self, file: bytes) -> bytes | None:
        value = toml.loads(file.decode("utf-8-sig")).get(DEVELOPER_KEY, "")
        if not isinstance(value, str):
            raise ValueError(f"`{DEVELOPER_KEY}` is not a string")
        return value.encode() or None

    def wrap(self, file: bytes | None, text: bytes | None) -> bytes | None:
        import tomlkit

        config = tomlkit.parse((file or b"").decode("utf-8-sig"))
        if text is None:
            config.pop(DEVELOPER_KEY, None)
        else:
            config[DEVELOPER_KEY] = tomlkit.value(_toml_string(text.decode()))
        return tomlkit.dumps(config).encode() if tomlkit.dumps(config).strip() else None


def _toml_string(text: str) -> str:
    """Return a TOML string that reads like the Markdown in it, as far as TOML allows."""
    import tomli_w

    if "'''" not in text and text.replace("\n", "").replace("\t", "").isprintable():
        return f"'''\n{text}'''"
    return tomli_w.dumps({DEVELOPER_KEY: text}, multiline_strings=True).partition("=")[2].strip()
