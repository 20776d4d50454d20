"""`forbid` finds a use under any alias, and lets innocent code be."""

import subprocess
import sys
import zipfile

import pytest
from conftest import mark_class, unpack, write_files

from harness import Assignment, Calls, CodePart
from harness.judge.forbid import uses
from harness.judge.source import Source
from harness.model.submission import Code

FORBID = ["sorted", ".sort", "heapq", ".index", "set", "math.gcd", "Counter"]
HELPER = "import heapq\nfrom heapq import heappop\nfrom math import floor\ndef sort(x): return x"


OWN = """
class Own:
 def __init__(self, items=()): self.items = list(items)
 def sort(self): return self
"""


def search(code, forbid=FORBID, **others):
    files = {"a.py": code, "helper.py": HELPER} | others
    part = CodePart("a", "", Calls("a.py", "f", [(1,)]), 1, forbid=forbid)
    data = {name: text.encode() for name, text in files.items()}
    return uses(Source(Assignment("w", "", [part]), part, Code(data)))


def found(code, forbid=FORBID, **others):
    return [use.what for use in search(code, forbid, **others)]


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
        ("import math\ndef f(x):\n m = math\n return m.gcd(x, 2)", "math.gcd"),
        ("import builtins\ndef f(x): return getattr(builtins, 'sorted')(x)", "sorted"),
        ("sorted = sorted\ndef f(x): return sorted(x)", "sorted"),
        ("real = sorted\ndef sorted(x): return real(x)\ndef f(x): return sorted(x)", "sorted"),
        ("T = []\nT.append(sorted)\ndef f(x): return T[0](x)", "sorted"),
        ("def f(x): return g(x)\nif __name__ == '__main__': pass\nelse: g = sorted", "sorted"),
        ("if '__main__' != __name__:\n def f(x): return sorted(x)", "sorted"),
        ("if __name__ != '__main__': import heapq as h\ndef f(x): h.heapify(x)", "heapq"),
        ("def f(x): return sorted(x)\n" + "#" * 300_000, "sorted"),
        ("def f(x): return getattr(x, 'so' + 'rt')()", ""),
        ("def g(x): return sorted(x)\ndef f(x): return globals()['g'](x)", ""),
    ],
    ids=lambda value: value[:80],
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
        "def f(x): return x\nx = sorted([])",
        "def f(x): return x\nif '__main__' == __name__:\n x = f = sorted([])",
        "class N:\n index: int\ndef f(x): return [n.index for n in iter([N()])]",
        "class N:\n def __init__(self): self.index = 0\ndef f(x): return N().index",
        "class S:\n def sort(self): pass\ndef f(x): S().sort()",
        "import helper\ndef f(x): return helper.sort(helper.floor(x))",
        "from math import *\ndef f(x): return floor(x)",
        "import math\ndef gcd(a, b): return a\ndef f(x): return gcd(math.floor(x), 2)",
    ],
)
def test_innocent_code_is_let_be(code):
    assert found(code) == []


@pytest.mark.parametrize(
    ("entry", "package"),
    [
        ("from p import go", "from .impl import go"),
        ("from p import *", "from .impl import *"),
        ("import p\ngo = p.impl.go", "from . import impl"),
        ("from p import *\ngo = impl.go", "__all__ = ['impl']"),
        ("import p.impl as m\ngo = m.go", ""),
        ("from p import order as go", "from p.impl import order"),
    ],
)
def test_a_use_is_found_through_a_package(entry, package):
    impl = "from builtins import sorted as order\ndef go(x): return sorted(x)"
    files = {"p/__init__.py": package, "p/impl.py": impl}
    assert found(f"{entry}\ndef f(x): return go(x)", **files)[0] == "sorted"


@pytest.mark.parametrize("entry", ["from p import *", "from p import sorted, sort"])
def test_a_packages_own_function_of_that_name_is_let_be(entry):
    impl = "from p import *\ndef sorted(x): return x\ndef sort(x): return x"
    files = {"p/__init__.py": "from .sort import *", "p/sort.py": impl}
    assert found(f"{entry}\nimport p\ndef f(x): return p.sort(sort(sorted(x)))", **files) == []


@pytest.mark.parametrize(
    "code",
    [
        "def f(x): Own().sort(); x.sort()",
        "def f(x): Own(x).items.sort()",
        "def f(x): Own(); y = x[:]; y.sort()",
        "def f(x): Own(); y, z = x.copy(), Own(); y.sort()",
        "def f(x): Own(); go = x.sort; go()",
        "def f(x): Own(); getattr(x, 'sort')()",
        "def f(x):\n def inner(): x.sort()\n inner(), Own()",
        "def f(x):\n go = lambda y: y.sort()\n go(list(x)), Own()",
        "def go(y): y.sort()\nclass S:\n def sort(self, x): go(y=x)\ndef f(x): S().sort(x)",
        "class S:\n def sort(s, x): s.go(x)\n def go(s, x): x.sort()\ndef f(x): S().sort([*x])",
        "class S:\n def sort(s, x): next(x).sort()\ndef f(x): S().sort(x)",
        "class S(Own):\n def sort(self): self.items.sort()\ndef f(x): S(x).sort()",
        "class L(list):\n def sort(self): super().sort()\ndef f(x): L(x).sort()",
        "class L(list):\n def go(self): self.sort()\ndef f(x): L(x).go(), Own()",
        "class L(list, Own): pass\ndef f(x): L(x).sort()",
        "def f(x):\n Own()\n for row in [[] for _ in x]: row.sort()",
        "def f(x):\n x.sort()\n x = Own(x)",
    ],
)
def test_a_lists_sort_is_found_beside_the_students_own(code):
    assert found(OWN + code)[:1] == [".sort"]


@pytest.mark.parametrize(
    "code",
    [
        "def f(x): return Own(x).sort().sort().items",
        "def f(x):\n x = Own(x)\n x.sort()\n x = x.items",
        "def f(x): getattr(Own(), 'sort')()",
        "def f(x): Own.sort(Own())",
        "OWN = Own()\ndef f(x): (lambda: OWN.sort())()",
        "def make(x): return Own(x)\ndef go(y): y.sort()\ndef f(x): go(make(x))",
        "class S(Own):\n def sort(me): super().sort()\n def go(me): me.sort()\ndef f(x): S().go()",
        "class B:\n def go(self): self.sort()\nclass S(B, Own): pass\ndef f(x): S().go()",
        "class L(list):\n def sort(self): pass\ndef f(x): L(x).sort()",
        "class T:\n def __init__(s, n): s.left = T(n - 1) if n else None\n"
        " def sort(s): s.left.sort()\ndef f(x): T(x).sort()",
        "class T:\n def __init__(s, o): s.o = o\n def go(s): s.o.sort()\ndef f(x): T(Own()).go()",
        "class T(Own):\n @classmethod\n def of(c, x): return c(x)\ndef f(x): T.of(x).sort()",
        "def f(x):\n for bucket in [Own() for _ in x]: bucket.sort()",
        "def f(x):\n rows = []\n rows.append(Own())\n rows[0].sort()",
        "class S:\n def sort(self, x): pass\ndef f(x): next(iter([S()])).sort(x)",
    ],
)
def test_the_students_own_sort_is_let_be(code):
    assert found(OWN + code) == []


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (OWN + "def f(x): max([x, Own()], key=id).sort()", "may be the student's own"),
        (OWN + "def f(x): (x if x else Own()).sort()", "may be the student's own"),
        (OWN + "def go(y): y.sort()\ndef f(x): go(Own()), [*map(go, [x])]", "student's own"),
        (OWN + "def f(x): Own(), (lambda y: y.sort())(x)", "may be the student's own"),
        (OWN + "def f(x):\n y = Own()\n for _ in x:\n  y.sort()\n  y = x", "student's own"),
        ("import numpy as np\ndef f(x): return np.argsort(x)", "argsort"),
        ("import numpy as np\ndef f(x): return np.array(x).argsort()", "argsort"),
        ("from bisect import insort\ndef f(x): insort(x, 1)", "insort"),
        ("from queue import PriorityQueue\ndef f(x): PriorityQueue()", "built on heapq"),
        ("import collections as c\ndef f(x): c.Counter(x).most_common()", "built on heapq"),
    ],
)
def test_what_the_source_does_not_settle_is_a_doubt(code, said):
    first = search(code, ["sorted", ".sort", "heapq"])[0]
    assert first.what == "" and said in first.doubt


@pytest.mark.parametrize(
    "code",
    [
        "import collections as c, queue\ndef f(x): c.Counter(x), c.deque(), queue.Queue()",
        "import helper\ndef quicksort(x): pass\ndef f(x): quicksort(x)",
        "class S:\n def quicksort(self): pass\ndef f(x): next(S()).quicksort()",
        "import own\ndef f(x): own.quicksort(x)",
    ],
)
def test_other_library_code_and_the_students_own_names_raise_no_doubt(code):
    assert found(code, ["sorted", ".sort", "heapq"], **{"own.py": "def quicksort(x): pass"}) == []


INSORT = "import bisect\ndef f(x):\n y = x[:1]\n bisect.insort(y, x[1])\n return y"
SORTER = "class Own:\n def __init__(s, x): s.x = x\n def sort(s): return [min(s.x), max(s.x)]\n"
# It uses a look-alike, and the source does not show that its .sort is its own.
MODEL = SORTER + INSORT.replace("return y", "return next(iter([Own(y)])).sort()")
HAND_INS = {
    "the-model": MODEL,
    "as-the-model": INSORT,
    "another-look-alike": "def f(x): return x.argsort() if 0 else [min(x), max(x)]",
    "own": SORTER + "def f(x): return Own(x).sort()",
    "lists": SORTER + "def f(x):\n y = list(Own(x).x)\n y.sort()\n return y",
    "unknown": SORTER + "def f(x): return next(iter([Own(x)])).sort()",
}
WEEK = {
    "week/a.py": MODEL,
    "week/public/assignment.md": "Sort two numbers.",
    "week/assignment.py": """
        from harness import Assignment, Calls, CodePart
        task = Calls("a.py", "f", [([2, 1],), ([3, 4],)])
        ASSIGNMENT = Assignment("w", "W", [CodePart("a", "A", task, 4, forbid=[".sort"])])
    """,
}


def test_marks(tmp_path):
    write_files(tmp_path, WEEK)
    rows = mark_class(tmp_path, HAND_INS, "--assignment", "week", "--jobs", 1, entry="a.py")
    marks = {id: row["parts"]["a"] for id, row in rows.items()}
    assert {id: (part["mark"], part["suggested"]) for id, part in marks.items()} == {
        "the-model": (4, 4),
        "as-the-model": (4, 4),
        "another-look-alike": (None, None),
        "own": (4, 4),
        "lists": (None, None),
        "unknown": (None, None),
    }
    assert "may be the student's own" in str(rows["unknown"])


def test_the_kit_excuses_the_same_code_without_holding_the_model(tmp_path, grade):
    write_files(tmp_path, WEEK)
    done = grade("kit", "kit.zip", "--assignment", "week")
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(tmp_path / "kit.zip") as kit:
        assert not any(b"bisect.insort(y" in kit.read(name) for name in kit.namelist())
    check = unpack(tmp_path / "kit.zip", tmp_path / "kit") / "check.py"
    with zipfile.ZipFile(check.parent / ".kit/library/suites.zip") as suites:
        assert not any(b"insort" in suites.read(name) for name in suites.namelist())
    for id, status in {"as-the-model": 0, "another-look-alike": 1, "unknown": 1}.items():
        check.with_name("a.py").write_text(HAND_INS[id])
        done = subprocess.run([sys.executable, check], cwd=check.parent, capture_output=True)
        assert done.returncode == status, done.stdout
