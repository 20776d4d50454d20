"""Code that does none of the work gets no settled mark, and right code is not held up for it."""

import pytest
from conftest import mark_class, write_files

PAIR = """
from dataclasses import dataclass

@dataclass
class Pair:
    left: int
    right: int

    def flipped(self):
        return Pair(self.right, self.left)
"""
EMPTY = "from dataclasses import dataclass\n@dataclass\nclass Pair:\n"
EMPTY += "    def __init__(self, *_): pass\n    def flipped(self): return Pair()\n"
WEEK = {
    "assignment.py": """
        from harness import Assignment, Calls, CodePart, Tests
        from .public.checks import share

        def lists(rng, size):
            while size:
                yield ([rng.randint(1, 50) for _ in range(size)],)

        ASSIGNMENT = Assignment("week", "Week", [
            CodePart("pair", "", Tests("pair.py", "test_pair.py"), 4),
            CodePart("area", "", Tests("area.py"), 4),
            CodePart("most", "", Calls("most.py", "most", lists, check=share), 4, 2, "n"),
            CodePart("word", "", Calls("word.py", "word", [(0,), (1,), (2,)]), 4),
        ])
    """,
    "public/checks.py": "def share(args, got, due):\n    return (got in args[0]) * got / due",
    "public/starter/most.py": "def most(values):\n    return values[0]",
    "most.py": "def most(values):\n    return max(values)",
    "pair.py": PAIR,
    "test_pair.py": """
        from pair import Pair

        def test_one():
            assert Pair(1, 2).flipped() == Pair(2, 1)

        def test_other():
            assert Pair(5, 7).flipped() == Pair(7, 5)
    """,
    "area.py": 'import math\ndef area(r):\n    """\n    >>> area(1) == math.pi\n    True\n    """\n'
    "    return math.pi * r * r",
    "word.py": "def word(n):\n    return open('words.txt').read().split()[n] if n else 'zero'",
    "words.txt": "- one two",
}
HAND_INS = {
    "right": {
        "pair.py": PAIR.replace("left", "first"),
        "area.py": "from math import pi\ndef area(r):\n    return pi * r**2",
        "most.py": "def most(values):\n    return sorted(values)[-1]",
        "word.py": WEEK["word.py"],
    },
    "idle": {
        "pair.py": EMPTY,
        "most.py": "def most(values):\n    for v in values:\n        return v",
    },
}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("no-work")
    write_files(home / "week", WEEK)
    (home / "config.yaml").write_text("seed: 1\nmoves: 1000\nassignment: week\n")
    return {id: row["parts"] for id, row in mark_class(home, HAND_INS).items()}


def test_objects_that_all_equal_each_other_wait(parts):
    assert [parts[id]["pair"]["mark"] for id in HAND_INS] == [4, None]


def test_the_starters_quality_is_not_earned_by_retyping_it(parts):
    assert [parts[id]["most"]["mark"] for id in HAND_INS] == [6, None]


def test_a_doctest_does_not_depend_on_how_the_model_imports(parts):
    assert parts["right"]["area"]["mark"] == 4


def test_code_that_lacks_the_models_data_file_waits(parts):
    assert "may be missing from the hand-in or the starter" in parts["right"]["word"]["doubt"]
