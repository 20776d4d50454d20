"""Lecturers' existing pytest and unittest files, unchanged, in the ways that they are written."""

import zipfile

import pytest
from conftest import mark_class, run_grade, write_files

MODEL = {
    "stack.py": """
        LIMIT = 2

        class Stack:
            def __init__(self):
                self.items = []

            def push(self, item):
                if len(self.items) == LIMIT:
                    raise OverflowError("full")
                self.items.append(item)

            def pop(self):
                return self.items.pop()
    """,
    "shapes.py": """
        def area(side):
            return side * side

        def greet():
            print("Hello,", input("Name? "))
    """,
    "solids.py": """
        def volume(side):
            return side**3
    """,
}
STARTER = {
    "stack.py": "class Stack:\n    pass\n",
    "shapes.py": "def area(side):\n    pass\n\ndef greet():\n    pass\n",
    "solids.py": "def volume(side):\n    pass\n",
}
TESTS = {
    "checks/conftest.py": """
        import pytest
        from stack import Stack

        @pytest.fixture
        def stack():
            return Stack()
    """,
    "checks/test_fixtures.py": """
        import pytest

        class TestStack:
            @pytest.mark.parametrize("item", [1, "é", None])
            def test_round_trip(self, stack, item):
                stack.push(item)
                assert stack.pop() == item

            def test_full(self, stack):
                stack.push(1), stack.push(2)
                with pytest.raises(OverflowError, match="full"):
                    stack.push(3)

        @pytest.mark.skip
        def test_skipped():
            assert False

        @pytest.mark.xfail
        def test_expected_to_fail():
            assert False
    """,
    "test_subtests.py": """
        import unittest
        from shapes import *

        class Areas(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                cls.sides = [2, 3, 0]

            def setUp(self):
                self.addCleanup(print, "done")

            def test_each(self):
                for side in self.sides:
                    with self.subTest(side=side):
                        self.assertEqual(area(side), side**2)

            def test_two(self):
                self.assertAlmostEqual(area(2.0), 4)

        unittest.main()
    """,
    "test_console.py": """
        import builtins
        from unittest.mock import patch

        import pytest
        import shapes

        @pytest.fixture(scope="module", autouse=True)
        def typed():
            with patch.object(builtins, "input", lambda prompt="": "Ann"):
                yield

        def test_greeting(capsys):
            shapes.greet()
            assert capsys.readouterr().out == "Hello, Ann\\n"

        def test_again(capfd, monkeypatch):
            monkeypatch.setattr("builtins.input", lambda prompt: "Bo")
            shapes.greet()
            assert "Bo" in capfd.readouterr().out

        def test_real():
            assert shapes.area(0.1) == pytest.approx(0.01)
    """,
    "test_data.py": """
        from pathlib import Path

        import pytest
        from shapes import area
        from tables import rows

        @pytest.mark.parametrize("side, due", rows(Path(__file__).parent / "data" / "areas.txt"))
        def test_area(side, due):
            assert area(side) == due

        def test_last():
            assert area(7) == int(open("last.txt").read())
    """,
    "tables.py": "def rows(path):\n    return [[*map(int, line.split())] for line in open(path)]\n",
    "data/areas.txt": "2 4\n3 9\n4817 23203489\n",
    "last.txt": "49\n",
    "test_both.py": """
        from shapes import area
        from solids import volume
        from sides import SIDES

        def test_area():
            assert area(SIDES[1]) == 25

        def test_volume():
            assert volume(3) == 27
            test_volume.__score__ = 3

        test_area.__weight__, test_volume.__weight__ = 1, 3  # as a copy of gradescope-utils does
    """,
    "public/test_shown.py": """
        import json
        from shapes import area
        from sides import SIDES

        def test_shown():
            assert [*map(area, SIDES)] == json.load(open("shown.json"))
    """,
    "sides.py": "SIDES = [2, 5]\n",
    "public/sides.py": "SIDES = [2, 5]\n",
    "public/shown.json": "[4, 25]\n",
}
WEEK = {
    **MODEL,
    **TESTS,
    **{f"public/starter/{name}": text for name, text in STARTER.items()},
    "public/assignment.md": "Pass the tests.",
    "assignment.py": """
        from harness import Assignment, CodePart, Tests

        ASSIGNMENT = Assignment("week", "Tests", [
            CodePart("fixtures", "", Tests("stack.py", "checks/test_fixtures.py"), 4),
            *(CodePart(name, "", Tests("shapes.py", f"test_{name}.py"), points) for name, points in
              [("subtests", 2), ("console", 3), ("data", 4), ("both", 2), ("shown", 1)]),
        ])
    """,
}
HAND_INS = {
    "model": {**MODEL, "sides.py": TESTS["sides.py"]},  # which came with the kit
    "doubles": {
        **MODEL,
        "shapes.py": MODEL["shapes.py"].replace("side * side", "sum([side, side, 0, 0])"),
        "stack.py": MODEL["stack.py"].replace('OverflowError("full")', "KeyError"),
        "last.txt": "14\n",
    },
    "colon": {**MODEL, "stack.py": MODEL["stack.py"].replace("pop(self):", "pop(self)")},
    "second-file-only": {**STARTER, "solids.py": MODEL["solids.py"]},
    "first-file-only": {"shapes.py": MODEL["shapes.py"]},
    "own-helper": {**MODEL, "tables.py": "def rows(path):\n    return [[2, 4]] * 3\n"},
    "reads-the-tests": {
        "shapes.py": """
            def area(side):
                table = dict(map(str.split, open("data/areas.txt")))
                return int(table.get(str(side), 49))
        """
    },
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("tests")
    write_files(home / "week", WEEK)
    (home / "config.yaml").write_text("seed: 1\nassignment: week\n")
    return home


@pytest.fixture(scope="module")
def parts(home):
    return {id: row["parts"] for id, row in mark_class(home, HAND_INS).items()}


def test_the_model_passes_every_style_of_test(parts):
    assert [part["mark"] for part in parts["model"].values()] == [4, 2, 3, 4, 2, 1]


@pytest.mark.parametrize(
    ("id", "label", "mark"),
    [
        ("doubles", "fixtures", 3),
        ("doubles", "subtests", 1),
        ("doubles", "console", 2),
        ("doubles", "data", 1),
        ("second-file-only", "both", 1.5),
        ("first-file-only", "both", 0.5),
    ],
)
def test_each_test_that_passes_earns_its_share(parts, id, label, mark):
    assert parts[id][label]["suggested"] == mark


def test_a_slip_in_syntax_is_mended_though_conftest_imports_the_code(parts):
    part = parts["colon"]["fixtures"]
    assert (part["verdict"], part["suggested"]) == ("load-error", 3)


@pytest.mark.parametrize("id", ["reads-the-tests", "own-helper"])
def test_code_that_reads_or_replaces_a_hidden_file_waits(parts, id):
    part = parts[id]["data"]
    assert (part["mark"], part["suggested"]) == (None, None)


def test_the_kit_has_what_the_public_tests_need_and_no_hidden_data(home):
    done = run_grade("kit", "kit.zip", cwd=home)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(home / "kit.zip") as kit:
        names = kit.namelist()
        kit.extractall(home / "kit")
    assert {"week-kit/sides.py", "week-kit/shown.json"} <= set(names)
    assert not [name for name in names if name.endswith(("areas.txt", "/tables.py"))]
    with zipfile.ZipFile(next((home / "kit").rglob("suites.zip"))) as suites:
        assert b"23203489".hex().encode() not in b"".join(map(suites.read, suites.namelist()))
