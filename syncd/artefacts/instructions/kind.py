"""Instructions, as the pipeline sees them."""

from syncd.artefacts.artefact import Artefact
from syncd.artefacts.instructions import ejection, planner

INSTRUCTIONS = Artefact(planner.add_to, ejection.ejected)
