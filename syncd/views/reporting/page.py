"""Builds the page for a project."""

import base64
import hashlib
import os
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from syncd import wording
from syncd.files import paths
from syncd.files.project import Project, find_repository
from syncd.files.tree import Disk
from syncd.model.adapter import Adapter
from syncd.model.loading import NO_HOME, Session
from syncd.owed.forecast import Forecast
from syncd.owed.meant import Meant
from syncd.planning.verdict import verdict
from syncd.secrets import redact
from syncd.views.explaining import listing
from syncd.views.explaining.account import Live
from syncd.views.explaining.cost import Day, dollars
from syncd.views.explaining.explanation import Explainer
from syncd.views.explaining.grid import MEANINGS
from syncd.views.explaining.places import Places
from syncd.views.explaining.setting import read_setting
from syncd.views.formats.text import tally
from syncd.views.reporting.pool import safe
from syncd.views.reporting.team import has_personal_name, team_view
from syncd.views.reporting.tour import Tour, tour
from syncd.views.reporting.views import Views

SIGNATURE = '<meta name="generator" content="syncd report">'
FINDINGS, DIFF_LINES, CHAINS = 200, 20, 40


class Page(NamedTuple):
    html: str
    summary: str


def page(root: str, personal: bool, day: Day) -> Page:
    project, top = Project.open(root), find_repository(root) or root
    if personal:
        home = paths.from_typed("~", root)
        at_root = Session(root, home, dict(os.environ))
    else:
        project, at_root = team_view(project, top), Session(root, NO_HOME)
    setting, checked = read_setting(project), verdict(project)
    findings = [f for f in checked.findings if personal or not has_personal_name(f.path)]
    tree = Disk() if personal else project.tree
    live = Live(Forecast(Meant(project)), (), for_all=True)  # Alike, whoever is connected.
    explainer = Explainer(
        setting.adapters, setting.rules, tree, Places(root, at_root.home, top), live
    )
    views = Views(day, personal)
    results = tour(checked.existing, setting, explainer, at_root, findings, views)

    summary = tally(findings)
    html = _render(
        name=paths.name(root),
        personal=personal,
        summary=summary,
        findings=findings,
        tour=results,
        adapters=setting.adapters,
        judged=checked.adapters,
        day=day,
        data=_data(results, setting.adapters, views),
    )
    return Page(html, summary)


def _data(results: Tour, adapters: list[Adapter], views: Views) -> dict[str, Any]:
    starts = []
    for start, reads in sorted(results.sessions.items()):
        samples = [{"file": safe(file), "view": view} for file, view in sorted(reads.items())]
        starts.append({"folder": safe(start), "reads": samples})
    return {
        "agents": [{"title": each.title, "basis": listing.basis(each)} for each in adapters],
        "starts": starts,
        "meanings": MEANINGS,
        "parts": views.pool.parts,
        "texts": views.pool.texts,
    }


def _render(**values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("syncd.templates", "report"),
        undefined=StrictUndefined,
        autoescape=True,
        finalize=lambda value: safe(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(
        dollars=dollars,
        number="{:,}".format,
        folder=wording.folder,
        listed=wording.listing,
        basis=listing.basis,
        counted=wording.count,
        use=listing.budget_use,
        redacted=redact,
    )
    script = environment.get_template("script.js.j2").render()
    return environment.get_template("page.html.j2").render(
        signature=SIGNATURE,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        most={"findings": FINDINGS, "diff": DIFF_LINES, "chains": CHAINS},
        **values,
    )
