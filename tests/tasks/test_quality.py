"""Checkers that return a share, and objects that a function changes."""

import pytest
from conftest import mark_class, run_grade, write_files

WEEK = {
    "assignment.py": """
        from harness import Assignment, Calls, CodePart
        from .public.checks import chain, items, share

        LISTS = [([1, 2, 4],), ([10, 5],), ([3, 6, 12, 9],), ([8],)]
        ASSIGNMENT = Assignment("week", "Week", [
            CodePart("most", "", Calls("most.py", "most", LISTS, check=share), 10),
            CodePart("twice", "", Calls("links.py", "twice", LISTS, build=chain, observe=items,
                                        arguments="compared"), 4),
        ])
    """,
    "public/assignment.md": "Shares.",
    "public/checks.py": """
        from types import SimpleNamespace

        def share(args, got, expected):
            return got / expected if got in args[0] else 0.0

        def chain(student, values):
            node = None
            for value in reversed(values):
                node = SimpleNamespace(value=value, next=node)
            return (node,)

        def items(node):
            return [node.value, *items(node.next)] if node else []
    """,
    "most.py": "def most(values):\n    return max(values)",
    "links.py": "def twice(n):\n    while n:\n        n.value *= 2\n        n = n.next",
}
HAND_INS = {
    "right": {"most.py": "def most(v):\n    return sorted(v)[-1]", "links.py": WEEK["links.py"]},
    "first": {
        "most.py": "def most(v):\n    return v[0]",
        "links.py": "def twice(n):\n    n.value *= 2",
    },
    "raises": {"most.py": "def most(v):\n    return max(v[1], *v)"},
}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("quality")
    write_files(home / "week", WEEK)
    found = mark_class(home, HAND_INS, "--assignment", "week")
    return {id: row["parts"] for id, row in found.items()}


def test_the_part_earns_the_mean_quality(parts):
    assert [parts[id]["most"]["mark"] for id in HAND_INS] == [10, 6.25, 7.5]
    assert "whose quality is 25%" in parts["first"]["most"]["summary"]


def test_a_built_argument_is_observed_afterwards(parts):
    assert parts["right"]["twice"]["mark"] == 4
    assert "as [20, 5], and should leave them as [20, 10]" in parts["first"]["twice"]["summary"]


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (
            "public/checks.py",
            "got / expected",
            "got / expected / 2",
            "gives only 0.5 for the model's",
        ),
        ("public/checks.py", "(node,)", "node", "must return a tuple"),
        ("assignment.py", "build=chain", "build=lambda s, v: (v,)", "defined in a file in public/"),
    ],
)
def test_an_authors_mistake_is_named(tmp_path, file, old, new, said):
    changed = WEEK[file].replace(old, new)
    write_files(tmp_path / "week", WEEK | {file: changed})
    write_files(tmp_path / "class" / "ann", HAND_INS["right"])
    done = run_grade("class", "--assignment", "week", "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 2 and said in done.stderr
