"""All that `check --user` finds, with or without a source."""

from collections.abc import Iterator, Sequence

from syncd.adapters import ADAPTERS
from syncd.adopting.user_decision import decide
from syncd.checks import reach
from syncd.checks.review import reviewed
from syncd.layers.home import Home
from syncd.layers.user_files import UserExisting
from syncd.model.findings import Finding, Level, graded
from syncd.model.rule import Rule
from syncd.planning.user_loading import UserSurvey
from syncd.source.config import Config
from syncd.text import references

# They judge a text by a project's files, and these rules are for any project.
_OF_A_PROJECT = (
    "dead-glob",
    "dead-import",
    "dead-path",
    "dead-command",
    "private-file",
    "should-be-scoped",
)


def findings(home: Home, agents: Sequence[str] | None) -> list[Finding]:
    """`agents` limits whose loading is judged. Drift is always judged for all."""
    config, after, rules, found = Config(agents=list(ADAPTERS)), home, [], []
    if home.has_source:
        decision = decide(home)
        config, rules = decision.source.config, decision.source.rules
        after = home.after(decision.changes)
        standing = (each for each in decision.standing if each not in decision.faults)
        found = [*decision.plan.mended, *standing, *_imports(home, rules)]
    levels: dict[str, Level] = {**config.findings, **dict.fromkeys(_OF_A_PROJECT, "off")}
    config = Config(agents=agents or config.agents, exclude=config.exclude, findings=levels)
    existing, survey = UserExisting(home, config), UserSurvey(UserExisting(after, config))
    known = {(each.code, each.path) for each in found if each.blocks}
    found += [each for each in survey.findings() if (each.code, each.path) not in known]
    found += reach.misread_front_matter(existing, config.adapters)
    return graded(reviewed(found, existing, survey, rules), levels)


def _imports(home: Home, rules: Sequence[Rule]) -> Iterator[Finding]:
    for rule in rules:
        for each, target in references.imported(rule.body, f"/{rule.base}", home.session.home):
            if len(rule.agents) != 1 and home.tree.is_file(target):
                message = f"only some agents expand @{each.spelling}; the others see just the path"
                hint = "To give all of them the text, make a rule that is a symlink to the file."
                yield Finding("partial-import", rule.path, message, hint, rule.line + each.line)
