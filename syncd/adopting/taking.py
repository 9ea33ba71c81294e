"""All that `adopt` decides, for every layer and kind."""

from collections.abc import Collection

from syncd.adopting.adoption import Adoption
from syncd.adopting.personal import PersonalAdopter
from syncd.adopting.shared import SharedAdopter
from syncd.adopting.skills import SkillAdopter
from syncd.planning.decision import Decision, decide


def adopt(now: Decision, only: Collection[str], keep: str | None) -> tuple[Adoption, Decision]:
    """Return what is taken into the source, and what follows from that.

    On a conflict nothing is taken, and the decision is still `now`.
    """
    plan, taken = now.plan, Adoption(only, keep)
    SharedAdopter(plan, taken).run()
    if not plan.layout.existing.is_user_wide:  # The user has neither skills nor personal rules.
        if plan.notes or only:
            SkillAdopter(plan, taken).run()
        PersonalAdopter(plan, taken).run()
    if taken.conflicts:
        return taken, now
    return taken, decide(now.before, taken.edits, taken.is_settled(now.before))
