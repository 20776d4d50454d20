"""`forbid` finds a use under any alias, and lets innocent code be."""

import pytest

from harness import Assignment, Calls, CodePart
from harness.judge.forbid import uses
from harness.judge.source import Source
from harness.model.submission import Code

FORBID = ["sorted", ".sort", "heapq", ".index", "set", "math.gcd", "Counter"]
PART = CodePart("a", "", Calls("a.py", "f", [(1,)]), 1, forbid=FORBID)
HELPER = "import heapq\nfrom heapq import heappop\nfrom math import floor\ndef sort(x): return x"


def found(code):
    files = {"a.py": code.encode(), "helper.py": HELPER.encode()}
    return [use.what for use in uses(Source(Assignment("w", "", [PART]), PART, Code(files)))]


@pytest.mark.parametrize(
    ("code", "what"),
    [
        ("order = sorted\ndef f(x): return order(x)", "sorted"),
        ("def f(x, order=sorted): return order(x)", "sorted"),
        ("import builtins as b\ndef f(x): return b.sorted(x)", "sorted"),
        ("f = sorted", "sorted"),
        ("def g(x): return sorted(x)\ndef f(x): return g(x)", "sorted"),
        ("def f(x): return sorted(x)\nif __name__ == '__main__':\n sorted = f([])", "sorted"),
        ("def f(x):\n def g(): sorted = 1\n return sorted(x)", "sorted"),
        ("def f(x):\n sorted = __builtins__['sorted']\n return sorted(x)", "sorted"),
        ("def f(x): list.sort(x)", ".sort"),
        ("def f(x): getattr(x, 'sort')()", ".sort"),
        ("class Unused:\n def sort(self): pass\ndef f(x): x.sort()", ".sort"),
        ("class S:\n def sort(self, x): x.sort()\ndef f(x): S().sort(x)", ".sort"),
        ("class N:\n def __init__(s, x): s.index = x.index(1)\nf = N", ".index"),
        ("import heapq as h\ndef f(x): h.heapify(x)", "heapq"),
        ("def f(x):\n from heapq import nsmallest as least\n return least(9, x)", "heapq"),
        ("from heapq import *\ndef f(x): heapify(x)", "heapq"),
        ("from helper import heappop\ndef f(x): heappop(x)", "heapq"),
        ("import helper\ndef f(x): helper.heapq.heapify(x)", "heapq"),
        ("import importlib\ndef f(x): importlib.import_module('heapq')", "heapq"),
        ("from math import gcd as g\ndef f(x): return g(x, 2)", "math.gcd"),
        ("from math import *\ndef f(x): return gcd(x, 2)", "math.gcd"),
        ("import collections as c\ndef f(x): return c.Counter(x)", "Counter"),
        ("from collections import *\ndef f(x): return Counter(x)", "Counter"),
        ("def f(x): return getattr(x, 'so' + 'rt')()", ""),
    ],
)
def test_a_use_is_found(code, what):
    assert what in found(code)


@pytest.mark.parametrize(
    "code",
    [
        "def f(x):\n 'Not sorted(), nor x.sort().'\n return x  # heapq",
        "def f(x):\n sorted = []\n return sorted",
        "def f(set): return [sorted for sorted in set]",
        "def sorted(x): return x\ndef f(x): return sorted(x)",
        "def f(x: set[int]) -> set:\n seen: set = x\n return seen",
        "def f(x): return x\ndef check(x): assert f(x) == sorted(x)",
        "def f(x): return x\nassert f([]) == sorted([])",
        "def f(x): return x\nif __name__ == '__main__':\n import heapq\n print(sorted([]))",
        "import heapq\ndef f(x): return x",
        "class N:\n def __init__(self): self.index = 0\ndef f(x): return N().index",
        "class S:\n def sort(self): pass\ndef f(x): S().sort()",
        "import helper\ndef f(x): return helper.sort(helper.floor(x))",
        "from math import *\ndef f(x): return floor(x)",
        "import math\ndef gcd(a, b): return a\ndef f(x): return gcd(math.floor(x), 2)",
    ],
)
def test_innocent_code_is_let_be(code):
    assert found(code) == []
