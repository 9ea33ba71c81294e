"""A project without a source, under the config that `init` would write for it."""

from collections.abc import Sequence

from syncd.files.project import Project
from syncd.layers.bystanders import bystanders
from syncd.layers.existing import Existing
from syncd.layers.inventory import agents_in_use
from syncd.source.config import Config


def audited(project: Project, agents: Sequence[str] | None = None) -> Existing:
    existing = Existing(project, Config())
    exclude = list(bystanders(existing))
    used = agents or agents_in_use(project, existing.under(Config(exclude=exclude)).files.values())
    return existing.under(Config(agents=used, exclude=exclude))
