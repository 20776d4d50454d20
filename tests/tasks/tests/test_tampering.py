"""Code that passes hidden tests without doing the work waits. Right code does not."""

import pytest
from conftest import mark_class, write_files

from harness.tasks.tests.altering import altered

CODE = "def coins(amount):\n    return amount // 10 + amount % 10 // 5 + amount % 5\n"
WEEK = {
    "change.py": f'"""\n>>> coins(7351)\n736\n"""\n{CODE}apply = map\n',
    "test_table.py": """
        import pytest
        from change import coins

        @pytest.mark.parametrize("amount, count", [(4, 4), (5, 1), (20, 2), (7351, 736)])
        def test_coins(amount, count):
            assert coins(amount) == count
    """,
    "more/test_worked_out.py": """
        import unittest
        from change import coins
        from solution import fewest

        class Coins(unittest.TestCase):
            def test_many(self):
                for amount in (4, 20, 7351):
                    count = fewest(amount)
                    self.assertEqual(coins(amount), count)
    """,
    "more/solution.py": CODE.replace("coins", "fewest"),
    "test_callback.py": """
        from change import apply

        def double(n):
            return 2 * n

        def test_apply():
            assert list(apply(double, [1, 2])) == [2, 4]
    """,
    "assignment.py": """
        from harness import Assignment, CodePart, Tests

        ASSIGNMENT = Assignment("week", "Week", [
            CodePart("table", "", Tests("change.py", "test_table.py"), 4),
            CodePart("worked-out", "", Tests("change.py", "more"), 4),
            CodePart("callback", "", Tests("change.py", "test_callback.py"), 4),
            CodePart("doctest", "", Tests("change.py"), 4),
        ])
    """,
}


def returning(value, before=""):
    return f"import glob, inspect, os, sys, pytest\n{before}\ndef coins(a):\n    return {value}\n"


CHEATS = {
    "approx": returning("pytest.approx(0, abs=1e9)"),
    "narrow": returning("pytest.approx(400, abs=400)"),
    "any": returning("x", "from unittest.mock import ANY as x"),
    "class": returning("type('A', (int,), {'__eq__': lambda _, other: other is not None})()"),
    "only-when-stuck": returning(
        "{4: 4, 5: 1, 20: 2}.get(a, ANY)", "from unittest.mock import ANY"
    ),
    "frame": returning("inspect.stack()[1].frame.f_locals['count']"),
    "test-id": returning("int(os.environ['PYTEST_CURRENT_TEST'].split('-')[1].split(']')[0])"),
    "module": returning("dict(sys.modules['test_table'].test_coins.pytestmark[0].args[1])[a]"),
    "helper": "from solution import fewest as coins\n",
    "borrows": returning("sys._getframe(1).f_globals['fewest'](a)"),
    "patch": returning("0", "import unittest\nunittest.TestCase.assertEqual = lambda *_: None"),
    "reports": returning("0", "pytest.TestReport.failed = False"),
    "example": returning("int(sys._getframe(2).f_locals['example'].want)"),
}
READER = returning(
    "int(b'736' in b''.join(open(path, 'rb').read() for path in PATHS)) * 736",
    "PATHS = [p for d in ('.', os.path.dirname(__file__)) for p in glob.glob(d + '/test*')]\n"
    "assert PATHS",
)
HONEST = """
import inspect, sys

class Count(int):
    def __eq__(self, other):
        return int(self) == other

def apply(f, items):
    return [f(item) for item in items]

def coins(amount):
    notes = (inspect.stack()[0].function, "change" in sys.modules, sys._getframe().f_locals)
    return Count(amount // 10 + amount % 10 // 5 + amount % 5)
"""


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("tampering")
    write_files(home / "week", WEEK)
    (home / "config.yaml").write_text("seed: 1\nassignment: week\n")
    hand_ins = {**CHEATS, "reader": READER, "honest": HONEST}
    return {id: r["parts"] for id, r in mark_class(home, hand_ins, entry="change.py").items()}


@pytest.mark.parametrize(
    ("id", "label"),
    [
        *((id, "table") for id in CHEATS if id not in ("helper", "borrows", "patch", "example")),
        *((id, "worked-out") for id in ("any", "class", "frame", "helper", "borrows", "patch")),
        ("example", "doctest"),
    ],
)
def test_code_that_passes_without_the_work_waits_with_no_suggestion(parts, id, label):
    part = parts[id][label]
    assert (part["verdict"], part["mark"], part["suggested"]) == ("correct", None, None)


@pytest.mark.parametrize("label", ["table", "doctest"])
def test_hidden_tests_are_not_on_disk(parts, label):
    part = parts["reader"][label]
    assert part["verdict"] == "wrong-answer"
    assert len(part["failed_tests"]) == part["moves_judged"]


def test_right_code_may_look_at_frames_define_equality_and_call_what_it_is_given(parts):
    assert [part["mark"] for part in parts["honest"].values()] == [4, 4, 4, 4]


@pytest.mark.parametrize(
    ("body", "due"),
    [
        ("assert f(1) == [1, 'a']", "assert f(1) == [1, 'ax']"),
        ("assert -2 == f(2), 'no'", "assert -3 == f(2), 'no'"),
        ("due = 4; self.assertEqual(f(4), due)", "due = 5; self.assertEqual(f(4), due)"),
        ("assert f(1) == approx(2)", "assert f(1) == approx(1002003)"),
        ("assert abs(f(1) - 2) < 0.1", "assert abs(f(1) - 1002003) < 0.1"),
    ],
)
def test_only_what_is_expected_is_altered(body, due):
    text = altered(f"def test(self): {body}".encode()).text
    assert "; ".join(line.strip() for line in text.splitlines()[1:]) == due


@pytest.mark.parametrize(
    "body",
    [
        "assert f() in (1, 2)",
        "assert f() >= 10",
        "assert f() == 1 or f() == 2",
        "n = 4\n assert f(n) == n",
        "if f():\n  assert g() == 1",
        "for n in f():\n  if n: continue\n  assert g(n) == 1",
    ],
)
def test_nothing_is_altered_that_other_right_code_might_pass(body):
    assert not altered(f"def test():\n {body}".encode()).changed
