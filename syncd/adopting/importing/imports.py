"""What becomes of the `@path` imports in a handwritten file."""

import re
from collections.abc import Iterator

from syncd.adopting.importing.sections import is_file_title
from syncd.files import paths
from syncd.files.project import Project
from syncd.layers.inventory import classify
from syncd.text import markdown, markers, references

_ALONE = re.compile(r"(?:[-*+] +)?@\S+")


def without_bridges(text: str, folder: str) -> str:
    """Drop imports of the instruction files of this folder and those above, which now arrive
    on their own. Nothing is left of a file that had only such imports, under a title."""
    lines, alone = text.split("\n"), set()

    def respell(reference: references.Reference) -> str | None:
        file = classify(reference.target(folder))
        if not (reference.is_import and file and not file.slot.suffix and not file.slot.personal):
            return None
        if not paths.is_within(folder, file.folder):
            return None
        if _ALONE.fullmatch(lines[reference.line].strip()):
            alone.add(reference.line)
        return f"`{reference.spelling}`"

    rewritten = references.rewrite(text, respell).split("\n")
    rest = markdown.trim("\n".join(line for n, line in enumerate(rewritten) if n not in alone))
    return "" if alone and all(map(is_file_title, markdown.chunks(rest))) else rest


def around_includes(project: Project, text: str, folder: str) -> Iterator[tuple[str, str]]:
    """Yield the text in order: (body, ""), or ("", page) for a line that only imports a page."""
    lines, at = text.split("\n"), 0
    for reference in references.references(text):
        target = reference.target(folder)
        is_alone = reference.is_import and _ALONE.fullmatch(lines[reference.line].rstrip())
        if is_alone and _is_page(project, target):
            if body := markdown.trim("\n".join(lines[at : reference.line])):
                yield body, ""
            yield "", target
            at = reference.line + 1
    if body := markdown.trim("\n".join(lines[at:])):
        yield body, ""


def _is_page(project: Project, path: str) -> bool:
    real = project.real(path) if not paths.escapes(path) else path
    if not path.endswith(".md") or classify(real) or not project.is_shared(real):
        return False
    data = project.read(path)
    return data is not None and not markers.occur_in(data)
