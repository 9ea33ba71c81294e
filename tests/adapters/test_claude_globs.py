import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from syncd.adapters.claude.front_matter import rule_paths
from syncd.adapters.claude.globs import to_source, translate
from syncd.adapters.claude.patterns import Index, matches

from syncd.text.front_matter import compose
from syncd.text.globs import escape, matcher

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)

# A part of a glob, and a text that it matches.
PARTS = [
    *((escape(each), each) for each in [*"abA1é😀 ,{}[]*?\\#!-(+", "---", ".ts", "[id]"]),
    *[("*", "xy"), ("*", "."), ("?", "x"), ("[a-c]", "b"), ("[!a]", "A"), ("[,x]", ",")],
    ("[[:digit:]]", "7"),
]
names = st.lists(st.sampled_from(PARTS), min_size=1, max_size=3).map(
    lambda parts: ("".join(glob for glob, _ in parts), "".join(t for _, t in parts))
)
examples = st.lists(names | st.just(("**", "p/q")), min_size=1, max_size=4).map(
    lambda names: tuple("/".join(column) for column in zip(*names, strict=True))
)
files = st.tuples(
    st.lists(st.sampled_from(["src", "lib"]), max_size=3), st.sampled_from(["a.ts", "b.py"])
).map(lambda file: "/".join([*file[0], file[1]]))
usual_globs = st.tuples(
    st.lists(st.sampled_from(["src", "lib", "*", "**"]), max_size=3),
    st.sampled_from(["*.ts", "a.ts", "?.py", "**"]),
).map(lambda glob: "/".join([*glob[0], glob[1]]))


def claude_matches(patterns, path):
    read = rule_paths(compose({"paths": patterns}) + "\nText.\n")
    assert read == patterns
    index = Index()
    index.add("rule", read)
    return matches(read, path) and index.candidates(path) == {"rule"}


@seeded
@given(examples)
def test_translation_never_narrows(example):
    glob, path = example

    assert claude_matches(translate(glob), path) or not matcher([glob])(path)


@seeded
@given(usual_globs, files)
def test_usual_globs_match_the_same_files(glob, path):
    assert claude_matches(translate(glob), path) == matcher([glob])(path)


@seeded
@given(usual_globs, st.sampled_from(["", "/"]), files)
def test_imported_pattern_matches_the_same_files(glob, anchor, path):
    pattern = anchor + (glob + "/*" if glob.endswith("**") else glob)

    assert matcher(to_source(pattern))(path) == matches([pattern], path)


@pytest.mark.parametrize(
    ("glob", "patterns"),
    [
        ("*.py", ["/*.py"]),
        ("src/**", ["/src/**"]),
        ("**", ["**/*"]),
        ("**/*.{ts,tsx}", ["**/*.ts", "**/*.tsx"]),
        ("a,b/x", ["/a?b/x"]),
    ],
)
def test_translate(glob, patterns):
    assert translate(glob) == patterns


@pytest.mark.parametrize(
    ("pattern", "globs"),
    [
        ("*.py", ["**/*.py"]),
        ("lib", ["**/lib", "**/lib/**"]),
        ("lib/**", ["**/lib/**"]),
        ("/lib/**", ["lib/**"]),
        ("pkg/*", ["pkg/**"]),
        ("./lib/*.ts", ["lib/*.ts"]),
        ("!*.test.ts", []),
    ],
)
def test_to_source(pattern, globs):
    assert to_source(pattern) == globs
