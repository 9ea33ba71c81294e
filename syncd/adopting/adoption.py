"""All that `adopt` decides, for the team's rules, personal rules and skills."""

from collections.abc import Collection

from syncd.adopting.adopter import Adopter, Adoption
from syncd.adopting.personal import PersonalAdopter
from syncd.adopting.skills import SkillAdopter
from syncd.artefacts.plan import Plan


def adoption(plan: Plan, only: Collection[str], keep: str | None) -> Adoption:
    """`only` limits it to these files, if any. `keep` names the side that wins a conflict."""
    personal = PersonalAdopter(plan, keep)
    mine, team = personal.run(only), Adopter(plan, keep, personal.candidates).run(only)
    if plan.skills or only:
        SkillAdopter(plan, keep, team).run(only)
    return Adoption(
        team.edits + mine.edits,
        team.settled | mine.settled,
        team.declined | mine.declined,
        team.conflicts + mine.conflicts,
        team.done + mine.done,
        team.remarks + mine.remarks,
    )
