"""`should-be-skill`: the steps of an occasional task load in every session."""

import re
from collections.abc import Iterator

from syncd import wording
from syncd.checks.subject import Subject
from syncd.model.findings import Finding

STEPS = 6
_STEP = re.compile(r"\d+[.)] ")
_OCCASIONAL = re.compile(
    r"(?i)^\W*(?:how to )?(?:add(?:ing)?|creat(?:e|ing)) (?:an?|new) "
    r"|\b(?:releas(?:e|es|ing)|deploy(?:ing|ment)?|publishing|upgrading|migrating)\b"
)
_NO_PROCEDURE = re.compile(r"(?i)\b(?:rules|principles|guidelines|notes|considerations)\b")


def check(subject: Subject) -> Iterator[Finding]:
    for text in subject.always:
        for section in text.sections:
            steps = sum(bool(_STEP.match(r)) for r in text.prose[section.start : section.own_end])
            is_task = _OCCASIONAL.search(section.title) and not _NO_PROCEDURE.search(section.title)
            if steps >= STEPS and is_task:
                title = wording.quote(section.title)
                message = f"the {steps:,} steps of {title} load in every session"
                hint = "Move them to a skill, or to a rule with `when`."
                yield text.finding("should-be-skill", section.start, message, hint)
