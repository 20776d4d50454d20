"""Code that is right in another way keeps its marks, and code that only looks right gets none."""

import html
import re
import subprocess
import sys

import pytest
from conftest import mark_class, write_files

BOX = """
class Box:
    def __init__(self):
        self.items, self.last = [], None
    def add(self, item):
        self.items.append(item)
        self.last = item
    def size(self):
        return len(self.items)
    def __iter__(self):
        return iter(self.items)
    def __contains__(self, item):
        return item in self.items
"""
WALK = """
class Walk:
    def __init__(self, items):
        self.left = items[::-1]
    def __next__(self):
        if not self.left:
            raise StopIteration
        return self.left.pop()
"""
LINKS = """
class Node:
    def __init__(self, key, rest):
        self.key, self.rest = key, rest
    def get(self):
        return self.key

def reverse(head):
    done = None
    while head:
        done, head = Node(head.key, done), head.rest
    return done

def put(head, key):
    node = head
    while node and node.key != key:
        node = node.rest
    if node:
        return head
    return Node(key, head)
"""
MODEL = {
    "box.py": BOX,
    "links.py": LINKS,
    "lists.py": """
def nested(n):
    return [[n]]

def cost(price):
    return round(price * 1.05, 2)

def costs(prices):
    return [round(price * 1.05, 2) for price in prices]

def total(prices):
    return sum(round(price * 1.05, 2) for price in prices)

def half_up(n):
    return int(n / 2 + 0.5)

def halved(n):
    return round(n / 2)

def percent(marks):
    return round(100 * marks / 40)

def clipped(items):
    if max(items) > 8:
        return [min(item, 8) for item in items]
    return items
""",
    "bill.py": "for word in input().split():\n    print(f'{float(word) * 1.05:.2f}')",
    "till.py": "print(f'{sum(round(float(n) * 1.05, 2) for n in input().split()):.2f}')",
    "grid.py": "n = int(input())\nfor a in range(n):\n    print(*(a * b for b in range(n)))",
    "words.py": "print(*input().split(), sep='\\n')",
    "copy_it.py": "open('out.txt', 'w').write(open('in.txt').read().upper())",
    "score.py": "def twice(n):\n    return 2 * n\n\ndef thrice(n):\n    return 3 * n",
}
WEEK = MODEL | {
    "assignment.py": """
        from harness import Assignment, Calls, CodePart, Input, Methods, Program, Tests
        from .public.build import chain, keys, shuffled

        def lists(rng, size):
            for _ in range(9 * (0 < size < 6)):
                yield ([rng.randint(0, 9) for _ in range(size)],)

        def with_key(rng, size):
            return [(items, rng.randint(0, 9)) for (items,) in lists(rng, size)]

        PRICES = [n / 10 for n in range(1, 60)]
        TASKS = {
            "box": Methods("box.py", "Box", [[("add", n), ("size",), ("last",)] for n in (4, 5)]),
            "special": Methods(
                "box.py", "Box", [[("add", n), ("__contains__", 4), ("__iter__",)] for n in (4, 5)]
            ),
            "reverse": Calls("links.py", "reverse", lists, build=chain, observe=keys),
            "put": Calls("links.py", "put", with_key, build=chain, observe=keys),
            "nested": Calls("lists.py", "nested", [(1,), (2,)]),
            "cost": Calls("lists.py", "cost", [*zip(PRICES)]),
            "costs": Calls("lists.py", "costs", [(PRICES[n::3],) for n in range(3)]),
            "total": Calls("lists.py", "total", [(PRICES[:n],) for n in (4, 9, 30)] + [([0.33],)]),
            "half": Calls("lists.py", "half_up", [*zip(range(9))]),
            "halved": Calls("lists.py", "halved", [*zip(range(9))]),
            "percent": Calls("lists.py", "percent", [*zip([*range(0, 41, 4), 23])]),
            "clipped": Calls("lists.py", "clipped", lists, arguments="unchanged"),
            "mixed": Calls("lists.py", "clipped", lists, build=shuffled),
            "bill": Program("bill.py", [" ".join(map(str, PRICES[n::3])) for n in range(3)]),
            "ties": Program("till.py", [" ".join(map(str, PRICES[n::3])) for n in range(3)]),
            "grid": Program("grid.py", [*"1234"]),
            "words": Program("words.py", ["to be", "or not to", "be"]),
            "copy": Program("copy_it.py", [Input(files={"in.txt": text}) for text in "ab"]),
            "score": Tests("score.py", "test_score.py"),
            "files": Tests("score.py", "tests"),
        }
        ASSIGNMENT = Assignment("week", "Week", [CodePart(n, "", TASKS[n], 6) for n in TASKS])
    """,
    "public/build.py": """
        import random

        def shuffled(student, items):
            return (random.sample(items, len(items)),)

        def chain(student, items, *more):
            head = None
            for item in reversed(items):
                head = student.Node(item, head)
            return head, *more

        def keys(head):
            found = []
            while head:
                found.append(head.get()); head.get(); head = head.rest
            return tuple(found)
    """,
    "test_score.py": """
        from gradescope_utils.autograder_utils.decorators import partial_credit
        import score

        @partial_credit(4)
        def test_twice(set_score=None):
            set_score(0)
            set_score(4 * (score.twice(3) == 6))
    """,
    "tests/test_one.py": "from score import twice\ndef test_it(): assert twice(1) == 2",
    "tests/test_both.py": """
        from score import thrice, twice
        def test_twice(): assert twice(4) == 8
        def test_thrice(): assert thrice(4) == 12
    """,
}


def changed(*edits):
    files = dict(MODEL)
    for name, old, new in edits:
        assert old in files[name]
        files[name] = files[name].replace(old, new)
    return files


HAND_INS = {
    "right": changed(
        ("box.py", "class Box", f"{WALK}class Box"),
        ("box.py", "iter(self.items)", "Walk(self.items)"),
        ("box.py", "def __contains__", "def holds"),
        ("lists.py", "price * 1.05", "price + price * 5 / 100"),
        ("lists.py", "100 * marks / 40", "marks / 40 * 100"),
        ("bill.py", "float(word) * 1.05", "float(word) * 105 / 100"),
        ("grid.py", "print(*(a * b for", "print(*(f'{a * b:3}' for"),
    ),
    "faulty": changed(
        ("box.py", "iter(self.items)", "self.items"),
        ("box.py", "item in self.items", "self.items.count(item)"),
        ("box.py", "def size", "@property\n    def size"),
        ("links.py", "    return done", "    done.rest = done.rest or done\n    return done"),
        ("lists.py", "return [[n]]", "items = []\n    items.append(items)\n    return items"),
        ("lists.py", "round(price * 1.05, 2)", "int(price * 105) / 100"),
        ("lists.py", "round(n / 2)", "n // 2"),
        ("lists.py", "int(n / 2 + 0.5)", "round(n / 2)"),
        ("till.py", "round(float(n) * 1.05, 2)", "float(n) * 1.05"),
        ("bill.py", "float(word) * 1.05", "int(float(word) * 105) / 100"),
        ("grid.py", "range(n)))", "range(n)), end=' ')"),
        ("copy_it.py", "upper", "lower"),
        ("score.py", "def twice(n):\n    return 2 * n", "def twice(n):\n    return double(n, 0)"),
    ),
    "idle": {
        "box.py": BOX.replace("self.last", "self.end")
        + "    def last(self):\n        return self.end",
        "links.py": LINKS.partition("def put")[0] + "def put(head, key):\n    return head",
        "lists.py": """
            def clipped(items): return items
            def cost(price): return price * 1.05
            def total(prices): return sum(prices) * 1.05
        """,
        "words.py": "print(input())",
        "score.py": "def twice(n):\n    return n + n",
    },
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("fairness")
    write_files(home / "week", WEEK)
    (home / "config.yaml").write_text("seed: 1\nmoves: 1000\nassignment: week\n")
    return home


@pytest.fixture(scope="module")
def parts(home):
    return {id: row["parts"] for id, row in mark_class(home, HAND_INS).items()}


def test_a_tie_may_be_rounded_either_way_and_a_grid_may_be_padded(parts):
    assert [label for label, part in parts["right"].items() if part["mark"] != 6] == []


@pytest.mark.parametrize("label", ["cost", "half", "halved", "bill"])
def test_a_fault_in_rounding_is_wrong(parts, label):
    assert parts["faulty"][label]["verdict"] == "wrong-answer"


def test_a_total_of_unrounded_values_is_wrong_where_a_case_can_show_it(parts):
    assert parts["idle"]["total"]["verdict"] == "wrong-answer"


@pytest.mark.parametrize(("id", "label"), [("faulty", "ties"), ("idle", "cost")])
def test_code_that_may_not_round_waits_where_every_rounding_is_a_tie(parts, id, label):
    part = parts[id][label]
    assert (part["mark"], part["suggested"]) == (None, None) and "tie" in part["reason"]


def test_an_attribute_and_a_method_do_not_stand_for_each_other(parts):
    assert "box.size is an attribute, and should be a method" in parts["faulty"]["box"]["summary"]
    assert "box.last is a method, and should be an attribute" in parts["idle"]["box"]["summary"]


def test_a_special_method_is_used_as_python_uses_it(parts):
    summary = parts["faulty"]["special"]["summary"]
    assert summary.startswith("In [item for item in box], your code raised TypeError: iter()")


@pytest.mark.parametrize("label", ["reverse", "nested"])
def test_an_answer_that_leads_back_to_itself_is_said_to(parts, label):
    part = parts["faulty"][label]
    assert part["verdict"] == "wrong-answer" and "in a circle" in part["summary"]
    assert "slow" not in part["summary"]


@pytest.mark.parametrize("label", ["put", "clipped", "words"])
def test_handing_back_what_was_given_earns_nothing(parts, label):
    part = parts["idle"][label]
    assert (part["verdict"], part["mark"], part["suggested"]) == ("wrong-answer", None, None)


def test_the_rows_of_a_grid_count(parts):
    assert parts["faulty"]["grid"]["diagnosis"] == "output-layout"


def test_a_score_of_nothing_waits(parts):
    assert parts["faulty"]["score"]["mark"] is None


def test_tests_that_never_ran_for_want_of_another_function_wait(parts):
    assert parts["idle"]["files"]["mark"] is None


def test_the_lines_to_paste_leave_the_students_own_files_alone(home, parts, tmp_path):
    page = (home / "reports/students/faulty.html").read_text()
    pastes = map(html.unescape, re.findall('(?s)paste">(.*?)</pre>', page))
    (lines,) = [each for each in pastes if "in.txt" in each]
    own = {"copy_it.py": MODEL["copy_it.py"] + "\nprint(open('out.txt').read())"}
    write_files(tmp_path / "own", own := own | {"in.txt": "mine", "out.txt": "mine too"})
    lines = f"import tempfile; tempfile.tempdir = {str(tmp_path)!r}\n{lines}"
    printed = subprocess.check_output([sys.executable, "-c", lines], cwd=tmp_path / "own")
    assert printed.startswith(b"A")
    assert {path.name: path.read_text() for path in (tmp_path / "own").iterdir()} == own
