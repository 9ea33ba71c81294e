from syncd.storage.marked import Marked, compose, parse


def test_the_daemon_migrates_only_along_with_a_change(project, daemon):
    project.rule("style", "Use tabs.")
    project.ok("render")
    document = parse(project.read("AGENTS.md"))
    blocks = tuple(Marked.of(block, format_1=True) for block in document.blocks)
    for path in ("AGENTS.md", "CLAUDE.md"):
        project.write(path, compose(document._replace(blocks=blocks)))
    project.replace(".syncd/config.toml", "version = 2", "version = 1")
    before = project.snapshot()

    daemon.start()
    daemon.has_planned()

    assert daemon.reaches("in-sync") == [] and project.snapshot() == before
    project.rule("style", "Use spaces.")
    daemon.writes("<!-- syncd:part header -->")
    assert "version = 2" in project.read(".syncd/config.toml")
