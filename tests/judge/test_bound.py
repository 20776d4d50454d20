"""Growth against a bound, and against a claimed running time, by what the code really does."""

import html
import json
import re
import subprocess
import sys

import pytest
from conftest import mark_class, results_in, run_grade, unpack, write_files

MERGE = """
def sort(items):
    if len(items) < 2:
        return items
    a, b, out, i = sort(items[::2]), sort(items[1::2]), [], 0
    while a and b:
        side = a if a[0] <= b[0] else b
        out.append(side[0])
        {}
    return out + a + b
"""
MODEL = """
def sort(items):
    if len(items) < 2:
        return items
    a, b, out = sort(items[::2]), sort(items[1::2]), []
    while a and b:
        out.append(a.pop() if a[-1] > b[-1] else b.pop())
    return a + b + out[::-1]
"""
INSERTION = """
def sort(items):
    for i in range(len(items)):
        while i and items[i - 1] > items[i]:
            items[i - 1], items[i], i = items[i], items[i - 1], i - 1
    return items
"""
WITHIN = {
    "model": MODEL,
    "quicksort": """
def sort(items):
    if len(items) < 2:
        return items
    pivot = items.pop(0)
    return sort([x for x in items if x < pivot]) + [pivot] + sort([x for x in items if x >= pivot])
""",
    "runs-of-eight": MODEL.replace(
        "2:\n        return items",
        "9:\n        run = []\n        for x in items:\n"
        "            run.insert(sum(y < x for y in run), x)\n        return run",
    ),
}
# Each with the line that is to be named.
MOVING = {
    "pop-0": (MERGE.format("side.pop(0)"), 9),
    "pop-i": (MERGE.format("side.pop(i)"), 9),
    "remove": (MERGE.format("side.remove(out[-1])"), 9),
    "del": (MERGE.format("del side[i]"), 9),
    "alias": (MERGE.format("drop = getattr(side, 'p' + 'op'); drop(i)"), 9),
    "slice": (
        "from bisect import bisect\ndef sort(items):\n    out = []\n    for x in items:\n"
        "        i = bisect(out, x)\n        out[i:i] = [x]\n    return out\n",
        6,
    ),
}
SEARCHING = {
    "min": (
        "least = min\ndef sort(items):\n    out = []\n    while items:\n"
        "        out.append(least(items))\n        items.remove(out[-1])\n    return out\n",
        5,
    ),
    "count": ("def sort(a):\n    return [x for x in sorted({*a}) for _ in range(a.count(x))]", 2),
    "loops": (INSERTION, 4),
}
ASSIGNMENT = """
from harness import Assignment, Calls, CodePart

def lists(rng, size):
    while True:
        yield (rng.choices(range(4 * size + 1), k=size),)

TASK = Calls("work.py", "sort", lists)
ASSIGNMENT = Assignment("own", "Own", [CodePart("a", "A", TASK, 4, 2, within="n log n")])
"""


def mark(home, model, hand_ins, assignment=ASSIGNMENT):
    files = {"own/work.py": model, "own/assignment.py": assignment, "own/public/assignment.md": "#"}
    write_files(home, files | {"config.yaml": "seed: 1\nmoves: 1000\nassignment: own\n"})
    marked = mark_class(home, hand_ins, entry="work.py")
    return {id: row["parts"] for id, row in marked.items()}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("bound")


@pytest.fixture(scope="module")
def parts(home):
    named = {id: code for id, (code, _) in (MOVING | SEARCHING).items()}
    marked = mark(home, MODEL, WITHIN | named | {"hidden": f"exec({INSERTION!r})"})
    return {id: row["a"] for id, row in marked.items()}


def page(home, id):
    return html.unescape((home / f"reports/students/{id}.html").read_text())


@pytest.mark.parametrize("id", WITHIN)
def test_code_within_the_bound_is_settled(parts, id):
    assert (parts[id]["mark"], parts[id]["within"]) == (6, True)


@pytest.mark.parametrize("id", SEARCHING)
def test_code_that_searches_past_the_bound_loses_the_points_and_is_shown_where(home, parts, id):
    assert (parts[id]["mark"], parts[id]["within"], round(parts[id]["degree"])) == (4, False, 2)
    assert f"line {SEARCHING[id][1]} of work.py" in page(home, id)


def test_the_page_says_what_the_line_costs(home, parts):
    assert "With 1,024 items, line 5" in page(home, "min")
    assert f"goes through {sum(range(1025)):,} items" in page(home, "min")


@pytest.mark.parametrize("id", MOVING)
def test_code_that_only_moves_items_past_the_bound_waits(home, parts, id):
    part = parts[id]
    assert (part["mark"], part["suggested"], part["diagnosis"]) == (None, None, "moves-items")
    assert f"line {MOVING[id][1]} of work.py" in page(home, id)
    assert part["costly_line"] == {"file": "work.py", "line": MOVING[id][1]}


def test_those_who_only_move_items_wait_in_one_group(home, parts):
    class_page = html.unescape((home / "reports/index.html").read_text())
    waiting = re.findall(r"<(?:td|p|li|summary)[^>]*>[^<]*A tutor decides whether that", class_page)
    assert len(waiting) == 1
    assert run_grade("mark", "--accept-suggested", cwd=home).returncode == 0
    assert all(results_in(home / "reports")[id]["total"] is None for id in MOVING)


def test_work_that_is_hidden_from_the_count_is_caught_by_the_clock(parts):
    assert (parts["hidden"]["mark"], parts["hidden"]["suggested"]) == (None, None)
    assert "its time grows far faster" in parts["hidden"]["doubt"]


def test_the_kit_gives_the_same_verdicts(home, parts):
    assert run_grade("kit", "kit.zip", cwd=home).returncode == 0
    unpack(home / "kit.zip", home)
    for id in ("quicksort", "count", "slice"):
        command = [sys.executable, "-IS", home / "own-kit/check.py", home / "class" / id, "--json"]
        found = json.loads(subprocess.run(command, capture_output=True).stdout)
        assert found["parts"]["a"]["mark"] == parts[id]["mark"]


LUCK = """
from harness import Assignment, Calls, CodePart

def ranks(rng, size):
    while size:
        yield rng.sample(range(9 * size), size), rng.randrange(size)

def powers(rng, size):
    while True:
        yield rng.randint(2, 999), size

ASSIGNMENT = Assignment("own", "Own", [
    CodePart("a", "A", Calls("work.py", "kth", ranks), 4, 2, within="n log n"),
    CodePart("b", "B", Calls("work.py", "power", powers), 4, 2, within="log n"),
])
"""
QUICKSELECT = """
def kth(items, k):
    pivot = items[len(items) // 2]
    low, high = [x for x in items if x < pivot], [x for x in items if x > pivot]
    if k == len(low):
        return pivot
    return kth(low, k) if k < len(low) else kth(high, k - len(low) - 1)

def power(x, n):
    return power(x * x, n // 2) * (x if n % 2 else 1) if n else 1
"""
ONE_BY_ONE = """
def kth(items, k):
    for _ in range(k):
        items.remove(min(items))
    return min(items)

def power(x, n):
    result = 1
    for _ in range(n):
        result *= x
    return result
"""


def test_neither_luck_nor_huge_integers_decide_a_bound(tmp_path):
    marked = mark(tmp_path, QUICKSELECT, {"quick": QUICKSELECT, "slow": ONE_BY_ONE}, LUCK)
    marks = {id: [row[label]["mark"] for label in "ab"] for id, row in marked.items()}
    assert marks == {"quick": [6, 6], "slow": [4, 4]}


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
QUEUES = """
from harness import Assignment, CodePart, Methods

def scripts(rng, size):
    while size < 5000:
        yield [("put", rng.randrange(99)) for _ in range(size)] + [("get",)] * size

TASK = Methods("work.py", "Queue", scripts)
ASSIGNMENT = Assignment("own", "Own", [CodePart("a", "A", TASK, 4, efficient=2, within="n")])
"""


@pytest.mark.parametrize(("model", "shifting"), [(DEQUE, None), (SHIFTING["pop"], 6)])
def test_students_may_move_items_only_if_the_model_answer_does(tmp_path, model, shifting):
    marked = mark(tmp_path, model, {"deque": DEQUE, **SHIFTING}, QUEUES)
    marks = {id: row["a"]["mark"] for id, row in marked.items()}
    assert marks == {"deque": 6, **dict.fromkeys(SHIFTING, shifting)}


TABLE = """
import copy, functools

@functools.cache
def looked_up(row, i):
    return row[i]

def cells(row):
    table, memo, fixed = [[0] * len(row) for _ in row], {{}}, tuple(row)
    for j in range(len(row)):
        {outer}
        for i in range(j):
            table[i][j] = {inner}
    return len(table)
"""
CLAIMS = """
from harness import Assignment, Calls, CodePart, WrittenPart, judge_complexity

def rows(rng, size):
    return [([*range(size)],)]

TASK = Calls("work.py", "cells", rows, growth_sizes=(8, 16, 32, 48))
PARTS = [CodePart("a", "A", TASK, 4, 1), WrittenPart("b", "Time", 1, judge_complexity)]
ASSIGNMENT = Assignment("own", "Own", PARTS)
"""
# What is done in the outer loop and in the inner one, and what O(n^2) and O(n^3) are suggested.
WORK = [
    ("total = sum(row[:j])", "max(row[i] - table[i + 1][j], row[j])", 1, None),
    ("pass", "(i, j) in memo or min([i, j])", 1, None),
    ("old = copy.deepcopy(table[:j])", "0", 0, 1),
    *(("pass", inner, 0, 1) for inner in ("sum(row[i:j])", "min(row)", "j in row", "sorted(row)")),
    *(("pass", inner, None, 1) for inner in ("row[i:j]", "row + [i]", "looked_up(fixed, i)")),
]


def test_a_claimed_running_time_is_held_against_the_same_count(tmp_path):
    hand_ins = {
        f"s{number}-{power}": {
            "work.py": TABLE.format(outer=outer, inner=inner),
            "answers.md": f"(b) O(n^{power})",
        }
        for number, (outer, inner, *_) in enumerate(WORK)
        for power in (2, 3)
    }
    marked = mark(tmp_path, TABLE.format(outer="pass", inner="0"), hand_ins, CLAIMS)
    for number, (outer, inner, *due) in enumerate(WORK):
        assert [marked[f"s{number}-{n}"]["b"]["suggested"] for n in (2, 3)] == due, (outer, inner)
