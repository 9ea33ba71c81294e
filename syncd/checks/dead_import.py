"""`dead-import`: an `@path` brings in nothing.

The file is missing, the imports run in a circle, or an agent gives up on them. An agent may also
take a word such as `@returns` for an import, and send its model an error in the word's place.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from syncd.checks.subject import Subject, Text, imported_file
from syncd.files import paths
from syncd.model.findings import Finding
from syncd.model.loading import Reason, Skip
from syncd.model.output import SHARED
from syncd.storage.marked import parse
from syncd.text.decoding import lenient
from syncd.text.references import Reference

CODE = "dead-import"
_AS_PATH = re.compile(r"^\.\.?/|\.(?:mdc?|mdx|txt|rst)$")
_AS_FILE = re.compile(r"\.(?:json|ya?ml|toml|[jt]sx?|py|go|rs|rb|sh|sql)$")


def check(subject: Subject) -> Iterator[Finding]:
    pages = (t for t in subject.texts if not t.imported or t.path.endswith((".md", ".mdc", ".txt")))
    if texts := [text for text in pages if "@" in text.body]:
        found = [*_missing(subject, texts), *_cycles(subject, texts)]
        places = {(each.path, each.line) for each in found}
        yield from found
        yield from (f for f in _refused(subject, texts) if (f.path, f.line) not in places)


def _missing(subject: Subject, texts: list[Text]) -> Iterator[Finding]:
    lookup, suspects = subject.lookup, []
    for text in texts:
        for reference in text.imports:
            targets = {reference.target(text.base), reference.target(text.folder)}
            if _names_a_file(subject, text, reference) and not any(map(lookup.has, targets)):
                suspects.append((text, reference, targets))
    ignored = lookup.ignored(target for _, _, targets in suspects for target in targets)
    for text, reference, targets in suspects:
        if ignored.isdisjoint(targets):
            message = f"@{reference.spelling} imports nothing: "
            message += f"there is no {reference.target(text.base)}"
            hint = "Correct the path, or put it in backticks if it is no import."
            yield text.finding(CODE, reference.line, message, hint)


def _names_a_file(subject: Subject, text: Text, reference: Reference) -> bool:
    """Whether it is like `@docs/style.md` or `@src/app.ts`, not `@alice` or `@scope/chart.js`."""
    if not _AS_FILE.search(reference.spelling) or reference.spelling[0] == ".":
        return bool(_AS_PATH.search(reference.spelling))
    return subject.lookup.has(paths.parent(reference.target(text.base)))


def _cycles(subject: Subject, texts: list[Text]) -> Iterator[Finding]:
    edges: dict[str, list[tuple[str, Text, Reference]]] = defaultdict(list)
    for text in texts:
        importer = paths.join(text.folder, SHARED) if text.rule and text.always else text.path
        for reference in text.imports:
            if target := imported_file(subject.project, text, reference):
                edges[importer].append((target, text, reference))
    seen = set()
    for top in list(edges):
        chain = {} if top in seen else {top: iter(edges[top])}
        while chain:
            seen.add(last := next(reversed(chain)))
            if not (edge := next(chain[last], None)):
                del chain[last]
                continue
            target, text, reference = edge
            if target in chain:
                circle = " > ".join([*list(chain)[list(chain).index(target) :][:9], target])
                message = f"@{reference.spelling} closes a cycle of imports: {circle}"
                hint = "Remove the import, or put it in backticks."
                yield text.finding(CODE, reference.line, message, hint)
            elif target not in seen:
                chain[target] = iter(edges[target])


def _refused(subject: Subject, texts: list[Text]) -> Iterator[Finding]:
    """Yield the imports that a loader refuses for their depth or kind, or takes a word for."""
    survey, after = subject.survey, subject.survey.project
    skips = [
        (adapter.title, skip)
        for adapter in survey.adapters
        for skip in dict.fromkeys(survey.load(adapter, "").skips)
        if skip.word or (skip.reason is Reason.BAD_IMPORT and after.tree.is_file(skip.path))
    ]
    ignored = subject.lookup.ignored(after.relative(skip.path) for _, skip in skips)
    texts_in = cache(lambda importer: _texts_in(subject, texts, importer))
    places = set()
    for title, skip in skips:
        if (target := after.relative(skip.path)) in ignored:
            continue
        for text in texts_in(skip.by):
            for row in _rows(subject, text, skip):
                if (text, row, skip.path) not in places:
                    places.add((text, row, skip.path))
                    yield text.finding(CODE, row, *_wording(target, title, skip))


def _texts_in(subject: Subject, texts: list[Text], importer: str) -> list[Text]:
    """Return the texts that an importing file is made of."""
    after = subject.survey.project
    path = after.real(after.relative(importer))
    names = {block.name for block in parse(lenient(after.read(path) or b"")).blocks}
    return [text for text in texts if text.path == path or (text.rule and text.rule.name in names)]


def _rows(subject: Subject, text: Text, skip: Skip) -> list[int]:
    if not skip.word:
        target = subject.project.real(subject.project.relative(skip.path))
        return [r.line for r in text.imports if imported_file(subject.project, text, r) == target]
    word = re.compile(rf"(?<!\S)@{re.escape(skip.word)}(?!\S)")
    return [n for n, row in enumerate(text.prose) if "@" in row and word.search(row)][:1]


def _wording(target: str, title: str, skip: Skip) -> tuple[str, str]:
    if skip.word:
        message = f"{title} takes @{skip.word} for an import, and puts an error in its place"
        return message, "Put the word in backticks."
    message = f"{title} does not load {target}: {skip.cause.replace('{by}', 'this file')}"
    return message, "Import it from a file nearer the top, or name it in backticks."
