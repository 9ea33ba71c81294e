"""All that `check` finds, with or without a source."""

from collections.abc import Sequence
from typing import NamedTuple

from syncd.adapters import ADAPTERS
from syncd.checks import private_sending, reach
from syncd.checks.review import reviewed
from syncd.delivery import causes
from syncd.delivery.survey import Survey
from syncd.files.project import Project
from syncd.layers.existing import Existing
from syncd.model.adapter import Adapter
from syncd.model.findings import Finding, graded, without_private_diffs
from syncd.model.rule import Rule
from syncd.planning.decision import decide
from syncd.writing import personal_copy


class Verdict(NamedTuple):
    findings: list[Finding]  # Worst first.
    adapters: list[Adapter]
    existing: Existing
    rules: list[Rule] | None  # None where there is no source.


def verdict(project: Project, agents: Sequence[str] | None = None) -> Verdict:
    """`agents` limits whose loading is judged. Drift is always judged for all."""
    if not project.has_source:
        return _audit(project, agents)
    decision = decide(project)
    config, plan = decision.source.config, decision.plan
    existing, standing, adapters = plan.layout.existing, decision.standing, config.adapters
    survey = decision.survey
    if agents:
        adapters = [config.adapter(name) for name in ADAPTERS if name in agents]
        survey = Survey(decision.after, decision.survey.all_files, adapters, plan.plain)
        standing = [each for each in standing if each not in decision.faults]
        standing += causes.findings(survey, existing, plan.outputs)
    rules = [*decision.source.rules, *(plan.personal.layout.rules if plan.personal else ())]
    found = [*plan.mended, *standing, *reach.findings(existing, adapters, rules)]
    found += [] if project.team_only else personal_copy.findings(project.root)
    found = reviewed(without_private_diffs(found, project.is_private), existing, survey, rules)
    return Verdict(graded(found, config.findings), adapters, existing, decision.source.rules)


def _audit(project: Project, agents: Sequence[str] | None) -> Verdict:
    from syncd.layers.audit import audited

    existing = audited(project, agents)
    config = existing.config
    survey = Survey(project, existing.all_files, config.adapters)
    found = [*causes.findings(survey, existing, {}), *reach.findings(existing, config.adapters)]
    found += private_sending.findings(project, survey, {})
    found = reviewed(without_private_diffs(found, project.is_private), existing, survey)
    return Verdict(graded(found, {}), config.adapters, existing, None)
