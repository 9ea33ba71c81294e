"""`too-long`: more than 200 lines load as one file, imports counted.

They are paid for in every request, and a model follows each rule less well among many.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from syncd import wording
from syncd.checks.subject import Subject, Text, imported_texts
from syncd.model.findings import Finding

LIMIT = 200
HINT = "Cut it, or move parts into rules that load only for some files or tasks."


def check(subject: Subject) -> Iterator[Finding]:
    by_path = {text.path: text for text in subject.texts}

    def imported_by(texts: list[Text]) -> list[Text]:
        return imported_texts(subject.project, texts, lambda path, _: by_path.get(path))

    @cache
    def with_imports(text: Text) -> tuple[set[Text], int]:
        texts = {text, *imported_by([text])}
        return texts, sum(map(_length, texts))

    for group in _files(subject):
        imported = imported_by(group)
        own, more = sum(map(_length, group)), sum(map(_length, imported))
        if own + more <= LIMIT:
            continue
        # A shim is long only because of a file that has a finding of its own.
        inner = (with_imports(text) for text in imported if text.always)
        is_shim = own <= LIMIT and any(group[0] not in texts and n > LIMIT for texts, n in inner)
        if not is_shim:
            longest = max(group, key=_length)
            size = f"{own + more:,} lines"
            if more:
                files = (each.path for each in sorted(imported, key=_length, reverse=True))
                size = f"{own:,} lines here, {more:,} in {wording.listing(files, 3)}"
            if group[1:]:
                size = f"the {len(group):,} rules for {wording.folder(longest.folder)} have {size}"
                size += f"; this is the longest, with {_length(longest):,}"
            else:
                size = f"this has {size}"
            yield longest.finding("too-long", None, f"{size} (the advice is {LIMIT})", HINT)


def _files(subject: Subject) -> Iterator[list[Text]]:
    """Yield the texts that load as one. Of a folder's rules, those of the agent that gets most."""
    folders = defaultdict(list)
    for text in subject.instructions:
        if text.rule and text.always:
            folders[text.folder].append(text)
        elif not text.when:
            yield [text]
    for texts in folders.values():
        agents = sorted({agent for text in texts for agent in text.agents}) or [""]
        groups = ([t for t in texts if not t.agents or agent in t.agents] for agent in agents)
        yield max(groups, key=lambda group: sum(map(_length, group)))


def _length(text: Text) -> int:
    return text.body.strip("\n").count("\n") + 1
