import json
import re

ALL = ("claude", "codex", "cursor", "copilot", "gemini", "opencode", "pi")
MINE = "- MK_MINE is personal."
CLAUDE = ".claude/rules/syncd-local/personal.md"
CONFIG = ".codex/config.toml"


def personal(project, name="me", body=MINE, **keys):
    head = "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())
    project.write(f".syncd/local/{name}.md", (f"---\n{head}---\n" if keys else "") + body + "\n")


def at_home(home, path, text):
    (home / path).parent.mkdir(parents=True, exist_ok=True)
    (home / path).write_text(text)


def trust(home, project, settings=""):
    at_home(home, CONFIG, f'{settings}\n[projects."{project.root}"]\ntrust_level = "trusted"\n')


def name_it_for_gemini(home):
    names = {"context": {"fileName": ["GEMINI.md", "GEMINI.personal.md"]}}
    at_home(home, ".gemini/settings.json", json.dumps(names))


def markers(text):
    return re.findall(r"MK_[A-Z0-9_]+", text)


def undeliverable(project):
    found = (each for each in project.findings() if each["code"] == "undeliverable")
    return {each["path"]: f"{each['message']} {each['hint']}" for each in found}


def would_commit(project):
    """The staged files with personal text, after `git add -A`."""
    project.git("add", "--all")
    return project.git("grep", "--cached", "-l", "MK_MINE", check=False).split()
