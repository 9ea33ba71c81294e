"""The text of generated files. Each part that could be lost on its own has its own marker."""

import itertools
import json
import posixpath
from random import Random
from typing import Any

from conformance.vocabulary import Vocabulary

HOLLOW = ("", "", "\n", " \n\t\n", "\ufeff", "<!-- {m} -->\n", "---\ntitle: {m}\n---\n")
ASIDES = (
    "<!-- {m} -->",
    "<!--\n{m}\n-->",
    "<!-- {m} --> {n}",
    "Inline <!-- {m} --> comment.",
    "- <!-- {m} -->",
    "```\n<!-- {m} -->\n```",
    "## {m}",
    "---\n{m}\n---",
    "Règle 規則 {m}",
    "Use `List<T>` & {m}.",
    "Ask @alice or me@example.com about {m}.",
)
IMPORTS = (
    *["@{p}"] * 8,
    "See @{p} first.",
    "See @{p}.",
    "See @{p}, then go on.",
    "(@{p})",
    "(see @{p})",
    "- @{p}",
    "1. Read @{p}",
    "> @{p}",
    "# @{p}",
    "**@{p}**",
    "[@{p}](x)",
    '"@{p}"',
    "@{p}#part",
    "@{p} @{p}",
    "| a |\n|---|\n| @{p} |",
    "`@{p}`",
    "```\n@{p}\n```",
    "~~~\n@{p}\n~~~",
    "    @{p}",
    "<!-- @{p} -->",
    "<div>\n@{p}\n</div>",
    "\\@{p}",
    "me@{p}",
)
FILLERS = ("Keep each function short and name it well.\n", "Écris 短い fonctions.\n", "word ")


class Texts:
    def __init__(self, random: Random, vocabulary: Vocabulary) -> None:
        self._random, self._vocabulary = random, vocabulary
        self._numbers = itertools.count(1)

    def marker(self) -> str:
        return f"MK_{next(self._numbers)}"

    def hollow(self) -> str:
        return self._random.choice(HOLLOW).format(m=self.marker())

    def prose(self, imports: list[str]) -> str:
        random = self._random
        blocks = [random.choice(IMPORTS).format(p=path) for path in imports]
        while random.random() < 0.25:
            blocks.append(random.choice(ASIDES).format(m=self.marker(), n=self.marker()))
        if blocks and random.random() < 0.5:
            blocks.append(self.marker())
        blocks.insert(0 if random.random() < 0.8 else len(blocks), self.marker())
        return "\n\n".join(blocks) + ("\n" if random.random() < 0.9 else "")

    def saved(self, text: str) -> Any:
        """`text` as some editor might have saved it."""
        roll = self._random.random()
        if roll < 0.07:
            return text.replace("\n", "\r\n")
        if roll < 0.12:
            return "\ufeff" + text
        if roll < 0.14:
            return [text, {"hex": "e9ff"}, f" {self.marker()}\n"]
        if roll < 0.15 and "{root}" not in text:
            return {"hex": text.encode("utf-16").hex()}
        return text

    def large(self, head: str) -> list[Any]:
        """A text with markers close to a limit, or to the share of it that one file might get."""
        random = self._random
        size = random.choice(self._vocabulary.limits) // random.choice((1, 1, 1, 2, 3))
        size -= len(head.encode()) + random.choice((0, 10, 40, 200, 1500))
        filler = random.choice(FILLERS)
        times, rest = divmod(max(size, 0), len(filler.encode()))
        parts: list[Any] = [head, {"repeat": filler, "times": times}, "." * rest]
        for _ in range(4):
            gap = {"repeat": filler, "times": random.choice((0, 1, 5, 40))}
            parts += [f"\n{self.marker()}\n", gap]
        return parts

    def reference(self, importer: str, target: str) -> str:
        """One of the ways to spell `target` in `importer`."""
        path, roll = (
            posixpath.relpath(target, posixpath.dirname(importer) or "."),
            self._random.random(),
        )
        if roll < 0.1:
            path = "{root}/" + target
        elif roll < 0.6 and target.startswith("home/"):
            path = "~" + target.removeprefix("home")
        elif roll < 0.3:
            path = "./" + path
        return path.replace(" ", "\\ ") if self._random.random() < 0.7 else path

    def front_matter(self, files: list[str]) -> str:
        """A rule's head, with globs that match some of `files` or nearly do."""
        random, lines = self._random, []
        if random.random() < 0.75:
            key = random.choice([*self._vocabulary.rule_keys * 6, "globs"])
            globs = [self._glob(random.choice(files)) for _ in range(random.choice((1, 1, 2, 3)))]
            quoted = [json.dumps(glob, ensure_ascii=False) for glob in globs]
            forms = (
                *["".join(f"\n  - {glob}" for glob in quoted)] * 3,
                "".join(f"\n- {glob}" for glob in globs),
                f" [{', '.join(quoted)}]",
                *[f" {json.dumps(random.choice((',', ', ')).join(globs), ensure_ascii=False)}"] * 2,
                f" {','.join(globs)}",
                f" '{globs[0]}' # why",
                random.choice(("", " []")),
            )
            lines.append(f"{key}:{random.choice(forms)}")
        if random.random() < 0.25:
            lines.append(f"description: {self.marker()}")
        if self._vocabulary.rule_lines and random.random() < 0.2:
            lines.append(random.choice(self._vocabulary.rule_lines))
        if random.random() < 0.04:
            lines.append("broken: [")
        random.shuffle(lines)
        lead = "\n" if random.random() < 0.04 else ""
        return lead + "\n".join(["---", *lines, "---\n"]) if lines else ""

    def _glob(self, file: str) -> str:
        random = self._random
        folder, _, name = file.rpartition("/")
        suffix = name.rpartition(".")[2]
        anywhere = ("**", "**/*", "*", name, f"**/{name}", f"*.{suffix.upper()}", f"!*.{suffix}")
        by_kind = (f"*.{suffix}", f"**/*.{suffix}", f"**/*.{{{suffix},go}}", f"?{name[1:]}", file)
        if not folder or random.random() < 0.4:
            return random.choice(anywhere + by_kind * 2)
        names = folder.split("/")
        part = "/".join(random.choice((names, names, names[:1], names[-1:])))
        if random.random() < 0.5:
            part = part.replace("[", "\\[").replace("]", "\\]")
        lead = random.choice(("", "", "", "", "/", "./", "**/"))
        tail = random.choice(("/**", "/**", "/**/*", "/*", "/", "", f"/**/*.{suffix}", f"/{name}"))
        return lead + (f"{{{part},other}}" if random.random() < 0.1 else part) + tail

    def skill(self, name: str) -> str:
        lines = [f"name: {name}", f"description: {self.marker()}"]
        if self._random.random() < 0.15:
            del lines[self._random.randrange(2)]
        return "\n".join(["---", *lines, "---", self.marker(), ""])
