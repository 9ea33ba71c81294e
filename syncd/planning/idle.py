"""Rules and files that are in place, and yet will not do what their author meant."""

from collections.abc import Iterator

from syncd.agents.inventory import classify, slots
from syncd.files import paths
from syncd.files.tree import Kind
from syncd.findings import Finding
from syncd.outputs.layout import Layout


def findings(layout: Layout) -> Iterator[Finding]:
    yield from empty_folders(layout)
    yield from _linked_rule_folders(layout)
    yield from unread(layout)


def unread(layout: Layout) -> Iterator[Finding]:
    for rule in layout.rules:
        if rule.agents and set(rule.agents).isdisjoint(layout.config.agents):
            message = "none of the agents that this rule is for is enabled"
            hint = "Add one to `agents` in the config."
            yield Finding("undeliverable", rule.path, message, hint, ceiling="note")


def empty_folders(layout: Layout) -> Iterator[Finding]:
    """After a folder is renamed or misspelled, its outputs are all that stands in it."""
    project, ours = layout.project, {path.split("/")[0] for path in slots()}

    def has_work(folder: str) -> bool:
        if not ours.issuperset(project.tree.names(project.absolute(folder))):
            return True
        return any(not classify(path) for path in project.walk(folder))

    for folder, rule in {rule.folder: rule for rule in reversed(layout.rules)}.items():
        if folder and not has_work(folder):
            message = f"`folder` is {folder}, which holds no file to work on"
            hint = "If the folder was renamed, give its present name."
            finding = Finding("dead-path", rule.path, message, hint)
            if project.kind(folder):
                yield finding._replace(ceiling="note")
            elif "*" in folder:
                yield finding._replace(hint="For a glob, use `paths`.", blocks=True)
            else:
                yield finding


def _linked_rule_folders(layout: Layout) -> Iterator[Finding]:
    project = layout.project
    for slot, agent in slots().values():
        if not slot.suffix or agent not in layout.config.agents:
            continue
        inside = project.tree.children(project.absolute(slot.path))
        folders = (f"{slot.path}/{name}" for name in inside if not name.endswith(slot.suffix))
        for path in (*paths.lineage(slot.path)[1:], *folders):
            is_link = path in project.files and project.kind(path) is Kind.LINK
            if is_link and project.walk(max(path, slot.path, key=len)):
                message = (
                    "rules behind a linked folder are not imported, so only one agent gets them"
                )
                hint = "Put copies of the files in place of the link, and adopt those."
                yield Finding("unmanaged", path, message, hint)
