"""Code that moves a whole list along for each item is never settled as linear."""

import pytest
from conftest import mark_class, write_files

QUEUE = """
from collections import deque

class Queue:
    def __init__(self):
        self.items = {}
    def put(self, item):
        self.items.{}
    def get(self):
        {}
"""
DEQUE = QUEUE.format("deque()", "append(item)", "return self.items.popleft()")
SHIFTING = {
    "pop": QUEUE.format("[]", "append(item)", "return self.items.pop(0)"),
    "insert": QUEUE.format("[]", "insert(0, item)", "return self.items.pop()"),
    "del": QUEUE.format("[]", "append(item)", "x = self.items[0]; del self.items[0]; return x"),
}
ASSIGNMENT = """
from harness import Assignment, CodePart, Methods

def scripts(rng, size):
    while True:
        yield [("put", rng.randrange(99)) for _ in range(size)] + [("get",)] * size

TASK = Methods("fifo.py", "Queue", scripts)
ASSIGNMENT = Assignment("own", "Own", [CodePart("a", "A", TASK, 4, efficient=2, within="n")])
"""


def mark(home, model, hand_ins):
    config = "seed: 1\nmoves: 1000\nassignment: own\n"
    write_files(home, {"own/fifo.py": model, "own/assignment.py": ASSIGNMENT})
    write_files(home, {"config.yaml": config})
    return {
        id: row["parts"]["a"] for id, row in mark_class(home, hand_ins, entry="fifo.py").items()
    }


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    return mark(tmp_path_factory.mktemp("shifts"), DEQUE, {"deque": DEQUE, **SHIFTING})


def test_a_deque_is_settled(parts):
    assert parts["deque"]["mark"] == 6


@pytest.mark.parametrize("id", SHIFTING)
def test_a_list_is_not_given_the_points_for_growth(parts, id):
    assert parts[id]["verdict"] == "correct"
    assert {parts[id]["mark"], parts[id]["suggested"]} <= {None, 4}


def test_students_may_do_as_the_model_answer_does(tmp_path):
    hand_ins = {"same": SHIFTING["pop"], "deque": DEQUE}
    assert mark(tmp_path, SHIFTING["pop"], hand_ins)["same"]["mark"] == 6
