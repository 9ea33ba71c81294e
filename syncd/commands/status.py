"""`syncd status`: whether the daemon is alive, and how each project and agent stands."""

import json
from typing import Any

from syncd import wording
from syncd.commands import agent_status
from syncd.daemon import records
from syncd.daemon.condition import Problem, State
from syncd.views import terminal
from syncd.views.terminal import one_line

_STYLES = {State.IN_SYNC: "good", State.HELD: "warning", State.BROKEN: "error"}
_FINE = (State.IN_SYNC, State.WAITING, State.PAUSED)


def run(format: str) -> int:
    running = records.is_running()
    reported = records.status() if running else {}
    daemon: dict[str, Any] = {"running": running}
    daemon |= {key: reported.get(key) for key in ("pid", "since", "all", "watches", "shortfall")}
    watched = {each["path"]: each for each in reported.get("projects", ())}
    # A project that was just added is not in the daemon's status yet.
    unseen = {"state": State.WAITING if reported.get("all", running) else State.UNWATCHED}
    blank: dict[str, Any] = {"since": None, "problems": [], "plans": 0}
    projects = [
        {"path": root, **unseen, **blank, **watched.get(root, {})}
        for root in sorted({*watched, *records.projects()})
    ]
    for project in projects:
        project.pop("told", None)
    agents = agent_status.describe()
    connected = [each for each in agents if each["connected"]]
    uses_daemon = running or projects or not connected  # The hook needs none.
    if format == "json":
        values = {"daemon": daemon, "projects": projects, "agents": agents}
        terminal.raw(json.dumps(values, indent=2) + "\n")
    else:
        if uses_daemon:
            _show_daemon(daemon)
        for project in projects:
            _show_project(project)
        if uses_daemon and not projects:
            terminal.say("There are no projects. Run `syncd add` in one.")
        for agent in agents:
            agent_status.show(agent)
    if any(each["problem"] for each in connected):
        return 1
    fine = reported and all(each["state"] in _FINE for each in projects)
    return 0 if fine or not uses_daemon else 1


def _show_daemon(daemon: dict[str, Any]) -> None:
    if not daemon["running"]:
        terminal.say("The daemon is not running.", "error")
        terminal.say("  fix: Run `syncd service install`, or `syncd watch --all`.", "dim")
        return
    if daemon["pid"] is None:
        terminal.say("The daemon is running, and has not reported yet.")
        return
    folders = wording.count(daemon["watches"], "folder")
    terminal.say(f"The daemon is running{_since(daemon)}: process {daemon['pid']}, {folders}.")
    if daemon["shortfall"]:
        cause = one_line(daemon["shortfall"])
        terminal.say(f"Some changes wait for the sweep: {cause}.", "warning")


def _show_project(project: dict[str, Any]) -> None:
    state = State(project["state"])
    label = terminal.paint(state.label, _STYLES.get(state, "note"))
    print(f"{terminal.paint(one_line(project['path']), 'bold')}: {label}{_since(project)}")
    problems = [Problem(**each) for each in project["problems"]]
    for problem, following in zip(problems, [*problems[1:], None], strict=False):
        terminal.say(one_line(f"  {problem}"))
        if problem.hint and not (following and following.hint == problem.hint):
            terminal.say(one_line(f"    fix: {problem.hint}"), "dim")


def _since(entry: dict[str, Any]) -> str:
    return f" since {entry['since'][:19].replace('T', ' ')}" if entry["since"] else ""
