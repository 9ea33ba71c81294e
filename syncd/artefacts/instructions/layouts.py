"""Picks the layout for a layer's files."""

from collections.abc import Sequence

from syncd.artefacts.instructions.team_layout import TeamLayout
from syncd.artefacts.layout import Layout
from syncd.layers.existing import Existing
from syncd.model.rule import Rule


def layout_of(existing: Existing, rules: Sequence[Rule]) -> Layout:
    if existing.is_user_wide:
        from syncd.artefacts.instructions.user_layout import UserLayout

        return UserLayout(existing, rules)
    return TeamLayout(existing, rules)
