"""Kinds of case, answer and move that the how-to has no listing for."""

import pytest
from conftest import mark_class, write_files

MODEL = """
class Node:
    def __init__(self, value, rest):
        self.value, self.rest = value, rest

def linked(items):
    return Node(items[0], linked(items[1:])) if items else None

def doubled(items):
    return [2 * item for item in items]

def tenths(items):
    return {item / 10 * 3 for item in items}

def order(items):
    items.sort()

def product(a, b):
    return [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]

class Bag:
    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)
        return len(self.items)

def take(left):
    return 10**5000 + (left % 3 or 1)
"""
ASSIGNMENT = """
from hypothesis import strategies as st
from harness import Assignment, Calls, CodePart, Game, Methods, Rules, Seat

def lists(rng, size):
    while True:
        yield (rng.choices(range(9), k=size),)

def squares(rng, size):
    while True:
        yield tuple([rng.choices(range(3), k=size) for _ in range(size)] for _ in "ab")

def walk(node):
    return [node.value, *walk(node.rest)] if node else []

BIG = 10**5000
RULES = Rules(int, lambda case, left: [BIG + 1, BIG + 2][:left],
              lambda case, left, move: left - move + BIG,
              outcome=lambda case, left: 1, seat=lambda student, case: Seat(student.take))
TASKS = {
    "linked": Calls("work.py", "linked", lists, observe=walk),
    "doubled": Calls("work.py", "doubled", lists),
    "tenths": Calls("work.py", "tenths", zip([[1, 2], [3], [7, 1]])),
    "order": Calls("work.py", "order", lists, arguments="compared", size=4),
    "bag": Methods("work.py", "Bag", [[("add", 1)], [("add", 1), ("add", 2)]]),
    "take": Game("work.py", RULES, st.integers(4, 20)),
}
ASSIGNMENT = Assignment("own", "Own", [
    *(CodePart(label, "", task, 4) for label, task in TASKS.items()),
    CodePart("product", "", Calls("work.py", "product", squares, size=3), 2, 2, within="n^3"),
])
"""
FAULTY = """
def linked(items):
    return items

def doubled(items, found=[]):
    found += [2 * item for item in items]
    return found

def tenths(items):
    return {round(item / 10 * 3) for item in items}

def order(items):
    pass

class Bag:
    items = []

    def add(self, item):
        self.items.append(item)
        return len(self.items)

def take(left):
    return 10**5000 + 1
"""


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("options")
    config = "seed: 1\nmoves: 1000\nassignment: own\n"
    write_files(
        home, {"own/work.py": MODEL, "own/assignment.py": ASSIGNMENT, "config.yaml": config}
    )
    hand_ins = {"right": MODEL.replace("item / 10 * 3", "item * 0.3"), "faulty": FAULTY}
    marked = mark_class(home, hand_ins, entry="work.py")
    return {id: row["parts"] for id, row in marked.items()}


def test_right_code_gets_every_point(parts):
    assert [part["mark"] for part in parts["right"].values()] == [4] * 7


@pytest.mark.parametrize("label", ["linked", "tenths", "take"])
def test_faulty_code_loses_points(parts, label):
    part = parts["faulty"][label]
    assert part["verdict"] in ("wrong-answer", "suboptimal")
    assert (part["mark"], part["suggested"]) == (None, None)


def test_an_answer_that_cannot_be_observed_is_said_to_be_of_the_wrong_kind(parts):
    assert "not the kind of object" in parts["faulty"]["linked"]["failure"]["message"]


def test_doing_nothing_earns_nothing_where_there_is_no_starter(parts):
    assert parts["faulty"]["order"]["suggested"] is None


@pytest.mark.parametrize("label", ["doubled", "bag"])
def test_what_is_left_over_from_an_earlier_use_waits(parts, label):
    assert (parts["faulty"][label]["mark"], parts["faulty"][label]["suggested"]) == (None, None)
