"""Asks syncd's model of an agent what it loads."""

import importlib

from conformance.case import Case, markers, staged
from syncd.files.tree import Confined, Disk
from syncd.model.loading import Load, Session


def predict(case: Case) -> list[str]:
    loader = importlib.import_module(f"syncd.adapters.{case['agent']}.loader")
    with staged(case) as scene:
        reads = tuple(map(str, scene.touch))
        session = Session(str(scene.cwd.resolve()), str(scene.home), scene.env, reads)
        load: Load = loader.load(Confined(Disk(), str(scene.root)), session)
    return markers("\n".join(piece.text for piece in load.pieces))
