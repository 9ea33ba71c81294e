from random import Random

import pytest
from syncd.adapters.copilot import globs as copilot
from syncd.adapters.copilot import patterns
from syncd.adapters.cursor import globs as cursor

from syncd.text.globs import escape, matcher, split_commas

PLAIN = ("src", "lib", "a", "ab", "a.ts", "b.ts", "ab.py", ".rc", "my app", "(group)")
ODD = ("[id]", "é", "é.ts", "x,y", "{b}", "!n", "#h", "a*", "q?", "it's", "@(x)", " s", "b\\c")
WILD = ("*", "**", "**", "*.ts", "a*", "**.py", "[ab].ts", "[a-c]*")
ODD_WILD = ("?", "?.ts", "[!b].ts", "[^a]*", "[é]", "[[:alpha:]]b", "x[,]y", "***")


def samples(names, wildcards):
    """Globs, each with paths that it matches or nearly does."""
    random = Random(1)
    for _ in range(300):
        path = random.choices(names, k=random.randint(1, 3))
        glob = "/".join(random.choice((escape(name), random.choice(wildcards))) for name in path)
        nearby = [path, [*path, "a.ts"], ["src", *path]]
        for name in names:
            place = random.randrange(len(path))
            nearby.append([*path[:place], name, *path[place + 1 :]])
        yield glob, ["/".join(each) for each in nearby]


def in_copilot(glob):
    listed = patterns.split(",".join(["other", *copilot.translate(glob), "another"]))
    return lambda path: any(patterns.matches(pattern, path) for pattern in listed)


def in_cursor(glob):
    listed = ",".join(cursor.translate(glob)).split(",")
    return matcher([each for pattern in listed for each in cursor.to_source(pattern)])


@pytest.mark.parametrize("translated", [in_copilot, in_cursor])
def test_a_translation_is_never_narrower(translated):
    matched = 0
    for glob, paths in samples(PLAIN + ODD, WILD + ODD_WILD):
        meant = list(filter(matcher([glob]), paths))
        matched += len(meant)

        assert list(filter(translated(glob), meant)) == meant, glob
    assert matched > 500


@pytest.mark.parametrize("translated", [in_copilot, in_cursor])
def test_a_plain_glob_with_a_folder_matches_the_same_files(translated):
    for glob, paths in samples(PLAIN, WILD):
        glob, paths = f"pkg/{glob}", [*paths, *(f"pkg/{path}" for path in paths)]

        assert list(filter(translated(glob), paths)) == list(filter(matcher([glob]), paths)), glob


@pytest.mark.parametrize("dialect", [copilot, cursor])
def test_importing_a_translation_loses_no_file(dialect):
    for glob, paths in samples(PLAIN + ODD, WILD + ODD_WILD):
        listed = split_commas(",".join(dialect.translate(glob)))
        imported = matcher([each for pattern in listed for each in dialect.to_source(pattern)])
        meant = list(filter(matcher([glob]), paths))

        assert list(filter(imported, meant)) == meant, glob


@pytest.mark.parametrize("dialect", [copilot, cursor])
@pytest.mark.parametrize(
    ("pattern", "globs"),
    [
        ("./src/**", ["src/**"]),
        ("src/**/*.{ts,tsx}", ["src/**/*.{ts,tsx}"]),
        ("app/[[]id]/**", ["app/\\[id]/**"]),
        ("!**/*.ts", []),
    ],
)
def test_a_pattern_is_imported_with_its_reach(dialect, pattern, globs):
    assert dialect.to_source(pattern) == globs


@pytest.mark.parametrize(
    ("pattern", "anywhere"),
    [("*.ts", ["**/*.ts"]), ("*", ["**"]), ("{*.md,docs/**}", ["**/*.md", "docs/**"])],
)
def test_a_bare_name_is_anywhere_for_copilot_and_at_the_root_for_cursor(pattern, anywhere):
    assert copilot.to_source(pattern) == anywhere
    assert cursor.to_source(pattern) == [pattern]
