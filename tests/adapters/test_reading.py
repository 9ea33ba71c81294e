import pytest

from syncd.adapters import ADAPTERS


def read(agent, head):
    return ADAPTERS[agent].read_rule(f"---\n{head}\n---\nThe body.\n")


@pytest.mark.parametrize(
    ("agent", "head", "is_limited"),
    [
        ("copilot", 'applyTo: "**"\nexcludeAgent: "coding-agent"', True),
        ("copilot", "excludeAgent: [code-review, cloud-agent]", True),
        ("copilot", 'applyTo: "**"\nexcludeAgent: code-review', False),
        ("copilot", 'applyTo: "**,!docs/**"', True),
        ("cursor", "alwaysApply: false", True),
        ("cursor", "description: Fixing CI", False),
        ("cursor", "globs: ../other/**", True),
        ("cursor", "globs: src/!(old)/**", True),
        ("cursor", "globs: app/(shop)/**", False),
        ("claude", 'paths: ["*.ts", "!*.test.ts"]', True),
        ("claude", "excludeAgent: cloud-agent", False),
    ],
)
def test_a_file_whose_limits_no_other_could_keep_is_limited(agent, head, is_limited):
    assert read(agent, head).is_limited == is_limited


@pytest.mark.parametrize(
    ("head", "readers"),
    [
        ("paths: src/**", ("copilot",)),
        ("excludeAgent: cloud-agent", ()),
        ("paths: **/*.ts\nexcludeAgent: cloud-agent", ("copilot",)),  # Not valid YAML.
    ],
)
def test_copilot_reads_claudes_rules_unless_they_are_hidden(head, readers):
    assert read("claude", head).also_read_by == readers


def test_a_copilot_file_with_only_a_description_is_on_demand():
    assert read("copilot", "description: Migrations").when == "Migrations"
    assert read("copilot", 'description: Migrations\napplyTo: "**"').when == ""
