"""Random sources and stray files: each agent gets each rule, whole or by a pointer, or is told."""

import random
import re

import pytest

from conformance import real

ALL = ("claude", "codex", "cursor", "copilot", "gemini", "opencode", "pi")
FOLDERS = ("", "a", "a/b", "a/b/c d", "e", "É/[id]")
STRAYS = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "AGENTS.override.md", ".claude/rules/x.md")
BUDGET = 7000


def join(folder, name):
    return f"{folder}/{name}" if folder else name


def within(folder, above):
    return not above or f"{folder}/".startswith(f"{above}/")


def random_rules(rng, agents):
    for number in range(rng.randint(1, 9)):
        size = rng.choice([1, 1, 3, 40, 120])
        lines = [f"- MK_R{number}_L{line} says something, é." for line in range(size)]
        keys = {"folder": rng.choice(FOLDERS), "priority": rng.randint(-1, 1)}
        keys |= rng.choice([{}, {}, {}, {"paths": ["**/*.{py,ts}"]}, {"when": "it matters"}])
        if rng.random() < 0.3:
            keys["agents"] = rng.sample(agents, rng.randint(1, min(2, len(agents))))
        yield f"r{number}", lines, keys


def followed(project, text):
    """The text, and that of each file which its pointers name, in turn."""
    seen, queue = set(), [text]
    for each in queue:
        for path in re.findall(r"`([^`]+\.md)`", each):
            if path not in seen and project.exists(path):
                seen.add(path)
                queue.append(project.read(path))
    return "\n".join(queue)


def assert_promise(project, rules, agent, start, work, loaded, has_read=True):
    reachable = followed(project, loaded)
    for name, lines, keys in rules:
        if agent not in keys.get("agents", ALL):
            assert lines[0] not in loaded, (agent, start, name)
        elif agent == "cursor" and "agents" in keys and "when" in keys:
            assert keys["when"] in loaded  # It lists such rules itself,
        elif agent == "copilot" and "agents" in keys and not has_read and lines[0] not in loaded:
            assert "a/**" in loaded  # and so does Copilot.
        elif within(work, keys["folder"]):
            assert all(line in reachable for line in lines), (agent, start, work, name)
            at_launch = within(start, keys["folder"]) and not keys.keys() & {
                "paths",
                "when",
                "agents",
            }
            if at_launch and agent != "codex":
                assert all(line in loaded for line in lines), (agent, start, name)


def lay_out(project, rules, agents, *settings):
    project.config(*settings, agents=agents)
    for folder in FOLDERS:
        project.write(join(folder, "main.py"), "")
    for name, lines, keys in rules:
        project.rule(name, "\n".join(lines), **keys)


@pytest.mark.parametrize("seed", range(16))
def test_the_promise_holds_from_every_start_folder(project, seed):
    rng = random.Random(seed)
    agents = ["claude", "codex", *rng.sample(ALL[2:], rng.randint(0, 2))]
    rules = list(random_rules(rng, agents))
    twin = f'twin = "{rng.choice(["copy", "link"])}"'
    lay_out(project, rules, agents, twin, "[codex]", f"budget = {BUDGET}")
    strays = {join(rng.choice(FOLDERS), rng.choice(STRAYS)) for _ in range(rng.randint(0, 3))}
    for number, path in enumerate(sorted(strays)):
        project.write(path, f"Stray {number} was written by hand.\n")
    sessions = [(agent, start) for agent in agents for start in FOLDERS]

    def strays_loaded():
        texts = {(agent, start): project.loaded(agent, cwd=start) for agent, start in sessions}
        return {(*key, n) for key, text in texts.items() for n in re.findall(r"Stray \d", text)}

    had, before = strays_loaded(), project.snapshot()

    result = project.run("render")

    if "Nothing was written" in result.err:
        assert project.snapshot() == before
    elif strays:
        assert had <= strays_loaded()
    project.ok("adopt")
    assert project.run("check").code == 0
    for agent, start in sessions:
        work = rng.choice(FOLDERS)
        loaded = project.loaded(agent, str(project.root / work / "main.py"), cwd=start)
        assert_promise(project, rules, agent, start, work, loaded)
        reachable = followed(project, loaded)
        assert all(n in reachable for *key, n in had if tuple(key) == (agent, start))


def every_key(project):
    project.write("docs/page.md", "- MK_INCLUDED\n")
    rules = [
        ("root", ["- MK_ROOT"], {"folder": "", "pin": True, "description": "Basics"}),
        ("nested", ["- MK_NESTED"], {"folder": "a", "priority": 1}),
        ("paths", ["- MK_PATHS"], {"folder": "a", "paths": ["**/*.{py,ts}"]}),
        ("when", ["- MK_WHEN"], {"folder": "", "when": "releasing"}),
    ]
    for agent in ALL:
        for kind, keys in (
            ("root", {}),
            ("nested", {"folder": "a"}),
            ("paths", {"paths": ["a/**"]}),
        ):
            marker = f"- MK_{agent}_{kind}_ONLY".upper()
            rules.append((f"{agent}-{kind}", [marker], {"folder": "", "agents": [agent]} | keys))
    lay_out(project, rules, ALL, 'twin = "link"')
    project.rule("included", "", include="docs/page.md")
    project.commit()
    project.ok("render")
    return [*rules, ("included", ["- MK_INCLUDED"], {"folder": ""})]


@pytest.mark.parametrize("judge", ["model", "real program"])
@pytest.mark.parametrize("agent", [name for name in ALL if name != "cursor"])
def test_with_all_agents_each_gets_its_rules_once_and_no_other(project, agent, judge):
    if judge != "model" and not real.installed():
        pytest.skip("run conformance/install.sh")
    rules = every_key(project)

    for start, reads in (("", []), ("a/b", []), ("", ["a/b/main.py"])):
        if judge == "model":
            loaded = project.loaded(agent, *reads, cwd=start)
        else:
            loaded = real.show(agent, project.root / start, reads)

        assert_promise(project, rules, agent, start, "a/b", loaded, bool(reads))
        markers = re.findall(r"MK_\w+", loaded)
        assert len(markers) == len(set(markers))
