"""Picks the layer that a command works on."""

from syncd.files.folders import WholeDisk
from syncd.layers.layer import Layer
from syncd.layers.team import TEAM


def layer_at(root: str) -> Layer:
    if isinstance(root, WholeDisk):
        from syncd.layers.user import USER

        return USER
    return TEAM
