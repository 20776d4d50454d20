"""The cases that a draft draws: none is invalid, and those that matter come up."""

import sys
from itertools import islice
from random import Random

import pytest

from harness.commands.scaffold.draft import draft_from


def drafted(tmp_path, solution):
    (tmp_path / "work.py").write_text(solution)
    return draft_from("own", tmp_path / "work.py")


def cases_of(draft):
    names = {}
    exec(draft.files["assignment.py"], names)
    generator = names["ASSIGNMENT"].parts[-1].task.cases
    return [case for size in range(13) for case in islice(generator(Random(size), size), 80)]


def is_ordered(items):
    return items == sorted(items)


# A solution, what every case must satisfy, and what some case must.
ROWS = {
    "a base case is no invitation to negatives": (
        "def fib(n: int):\n return n if n < 2 else fib(n - 1) + fib(n - 2)",
        lambda n: 0 <= n <= 25,
        lambda n: n == 0,
    ),
    "nor is the end of a loop": (
        "def f(n: int):\n if n == 0: return 1\n c = 0\n while n > 0: n //= 10; c += 1\n return c",
        lambda n: n >= 0,
        lambda n: n > 999,
    ),
    "nor a recursion that has gone too far": (
        "def f(xs: list[int], total: int):\n if total < 0 or not xs: return total == 0\n"
        " return f(xs[1:], total) or f(xs[1:], total - xs[0])",
        lambda xs, total: min([total, *xs]) >= 0,
        lambda xs, total: len(xs) > 2 and sum(xs) == total,
    ),
    "a way of their own is": (
        "def f(n: int):\n if n == 0: return 0\n return 1 if n > 0 else -1",
        lambda n: type(n) is int,
        lambda n: n < -9,
    ),
    "and so is an error, even in a helper": (
        "def _check(m):\n if m < 1: raise ValueError\ndef f(n: int):\n _check(n)\n return n",
        lambda n: n > -9,
        lambda n: n == -1,
    ),
    "a docstring rules out zero": (
        "def f(n: int):\n 'For a positive n.'\n return sum(range(n))",
        lambda n: n > 0,
        lambda n: n == 1,
    ),
    "a named constant's neighbour": (
        "TOP = 2**20\ndef f(n: int):\n return n > TOP",
        lambda n: n >= 0,
        lambda n: n == 2**20 + 1,
    ),
    "a percentage's bands": (
        "def f(x: float):\n return [g for cut, g in ((90, 'A'), (62.5, 'B')) if x >= cut]",
        lambda x: 0 <= x <= 100,
        lambda x: x == 62.5,
    ),
    "a month": (
        "def f(month: int):\n return 30 if month in (4, 6, 9, 11) else 31",
        lambda month: 1 <= month <= 12,
        lambda month: month == 12,
    ),
    "options, with the one that only the docstring names": (
        "def f(op: str, a: int):\n 'op is \"up\" or \"down\".'\n return a + (op == 'up')",
        lambda op, a: op in ("up", "down"),
        lambda op, a: op == "down",
    ),
    "an unknown option, where that is an error": (
        "T = {'km': 9}\ndef f(unit: str):\n if unit not in T: raise KeyError\n return T[unit]",
        lambda unit: type(unit) is str,
        lambda unit: unit != "km",
    ),
    "the model's words": (
        "def f(text: str):\n return [w for w in text.split() if w != 'therefore']",
        lambda text: text.isascii(),
        lambda text: "therefore" in text.split(),
    ),
    "a length that it asks for": (
        "def f(text: str):\n return len(text) >= 30",
        lambda text: type(text) is str,
        lambda text: len(text) == 29,
    ),
    "one letter": (
        "def f(letter: str):\n return letter in 'aeiou'",
        lambda letter: len(letter) == 1,
        lambda letter: letter == "u",
    ),
    "the doctests' letters, with no hint": (
        "def f(s):\n '''>>> f('0110'), f(s='1010')\n 1'''\n return s.count('1')",
        lambda s: set(s) <= {"0", "1"},
        lambda s: len(s) == 12,
    ),
    "a doctest's own call": (
        "def f(n: int):\n '''>>> f(1.5)\n Traceback (most recent call last):\n TypeError'''\n"
        " if n % 1: raise TypeError\n return n",
        lambda n: n >= 0,
        lambda n: n == 1.5,
    ),
    "the wrong type, where the model asks": (
        "def f(n: int, by: int = 1):\n '''>>> f(1, 2)\n 2\n >>> f(-1)\n"
        " Traceback (most recent call last):\n TypeError'''\n"
        " if n < 0 or not isinstance(by, int): raise TypeError\n return n * by",
        lambda n, by=1: type(n) is int,
        lambda n, by=1: by is None and n > 0,
    ),
    "a sorted list for a search": (
        "def binary_search(xs: list[int], target: int):\n return xs.index(target)",
        lambda xs, target: is_ordered(xs) and len(set(xs)) == len(xs),
        lambda xs, target: len(xs) > 8 and target == xs[-1],
    ),
    "and no repeats, though it speaks of left and right": (
        "def binary_search(xs: list[int], x: int):\n 'Left or right.'\n"
        " if xs != sorted(xs): raise ValueError\n return xs.index(x)",
        lambda xs, x: len(set(xs)) == len(xs),
        lambda xs, x: not is_ordered(xs),
    ),
    "but not for a sort": (
        "def my_sort(xs: list[int]):\n 'Those in the sorted list are sorted.'\n return xs",
        lambda xs: type(xs) is list,
        lambda xs: not is_ordered(xs) and min(xs) < 0,
    ),
    "no empty list where the answer would be infinity": (
        "def f(xs: list[int]):\n return max([float('-inf'), *xs])",
        lambda xs: xs,
        lambda xs: max(xs) < 0,
    ),
    "lists that go together, and their length": (
        "def f(n: int, weights: list[int], v: list[int]):\n"
        " return [weights[i] * v[i] for i in range(n)]",
        lambda n, weights, v: n == len(weights) == len(v) and min([1, *weights]) > 0,
        lambda n, weights, v: n == 12,
    ),
    "indices in order": (
        "def f(xs: list[int], low: int, high: int):\n return xs[low : high + 1]",
        lambda xs, low, high: 0 <= low <= high < max(1, len(xs)),
        lambda xs, low, high: 0 < low < high,
    ),
    "an option, but not what the recursion keeps": (
        "def f(n: int, by: int = 1, acc: int = 0):\n return f(n - 1, by, acc + by) if n else acc",
        lambda *case: len(case) < 3,
        lambda *case: case[1:] == (2,),
    ),
    "a square table": (
        "def f(m: list[list[int]]):\n return sum(m[i][i] for i in range(len(m)))",
        lambda m: {len(row) for row in m} == {len(m)},
        lambda m: len(m) > 3,
    ),
    "a place in a table, and an answer that is a record": (
        "class Cell(NamedTuple): value: int\n"
        "def f(cols: int, grid: list[list[int]], row: int) -> Cell:\n return Cell(grid[row][0])",
        lambda cols, grid, row: 0 <= row < len(grid) and cols == len(grid[0]),
        lambda cols, grid, row: row > 2,
    ),
    "an undirected graph and one of its nodes": (
        "def f(graph: dict[str, list[str]], a: str):\n 'Undirected.'\n return graph[a]",
        lambda graph, a: all(a in graph[b] for b in graph[a]),
        lambda graph, a: len(graph[a]) > 3,
    ),
    "an object's indices": (
        "class C:\n def __init__(self, size: int): self.p = [0] * size\n"
        " def find(self, x: int): return self.p[x]",
        lambda first, *steps: all(0 <= x < first[1] for _, x in steps),
        lambda first, *steps: ("find", 9) in steps,
    ),
    "a script that passes a capacity": (
        "class C:\n n = 0\n def put(self): self.n += 1; return self.n > 150\n def get(self): ...",
        lambda first, *steps: steps,
        lambda first, *steps: steps.count(("put",)) > 150,
    ),
}


@pytest.mark.parametrize(("solution", "is_valid", "matters"), ROWS.values(), ids=list(ROWS))
def test_the_cases_are_valid_and_reach_what_matters(tmp_path, solution, is_valid, matters):
    cases = cases_of(drafted(tmp_path, solution))
    assert [case for case in cases if not is_valid(*case)][:3] == []
    assert any(matters(*case) for case in cases)


def test_it_says_where_a_checker_goes_and_what_students_must_be_told(tmp_path):
    solution = "def tour(xs: list[int]) -> list[int]:\n if not xs: raise KeyError\n return xs"
    draft = drafted(tmp_path, solution)
    raises, check, _ = draft.notes
    line = int(check.partition("on line ")[2].split()[0])
    assert "check=" in draft.files["assignment.py"].splitlines()[line - 1]
    assert "tour raises KeyError" in raises


@pytest.mark.parametrize(
    ("solution", "waits"),
    [
        ("def f(a: list) -> list:\n 'In any order.'\n return a", True),
        ("def f(a: list):\n return list(set(a))", True),
        ("def f(a: list) -> int:\n return max(set(a), key=a.count)", True),
        ("def f(n: int) -> int:\n 'A factor of n.'\n return n", True),
        ("def f(a: list) -> None:\n a.reverse()", True),
        ("def f(a: list) -> int:\n 'The total.'\n return sum(a)", False),
        ("def f(a: list) -> bool:\n 'Whether any is 0.'\n return 0 in a", False),
    ],
)
def test_another_answer_waits_unless_there_is_plainly_only_one(tmp_path, solution, waits):
    assert ("one_answer=False" in drafted(tmp_path, solution).files["assignment.py"]) is waits


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the syntax is newer")
def test_it_reads_type_statements_and_type_parameters(tmp_path):
    solution = """
type Pairs[V] = list[tuple[Word, V]]
type Word = str
type Nested = list[int | Nested]
type Secret = int
def f[T, S: (str, bytes)](pairs: Pairs[bool], items: list[T], text: S, nested: Nested) -> T:
    return items[0]
"""
    draft = drafted(tmp_path, solution)
    cases = cases_of(draft)
    assert {(type(a), type(b)) for case in cases for a, b in case[0]} == {(str, bool)}
    assert {type(item) for case in cases for item in case[1]} == {int}
    assert {type(case[2]) for case in cases} == {str}
    assert {type(item) for case in cases for item in case[3]} == {int, list}
    starter = {}
    exec(draft.files["public/starter/work.py"], starter)
    assert starter["Pairs"].__value__ and "Secret" not in starter
