"""What only some Pythons run. Each example is also put to the Python that runs the tests."""

import warnings

import pytest

from harness.source.parsing import parse
from harness.source.versions import RUNNING, syntax_needs, tree_needs

VERSIONS = (11, 12, 13, 14)
# By the versions that run them.
EXAMPLES = {
    (11, 12, 13, 14): [
        """x = f"{d['n']!r:>{d['n']}} {{}} \\N{BULLET} \\n#{'#'} {d != 1} {d = }" """,
        '''x = f"""{d["n"]\n}""" + rf"\\{d}"''',
        """x = 'f"{d["n"]}"'  # f"{d["n"]}" and def f[T](): pass""",
        "type = int\nx = (\n type in [int])\ntype = 1",
        "try: pass\nexcept (KeyError, ValueError): pass",
        "try: from itertools import batched\nexcept ImportError: batched = list\nbatched",
        "import math\ndef asked(): math.fma\nif hasattr(math, 'fma'): math.fma, asked()",
        "import sys, math\nif sys.version_info >= (3, 13): math.fma(1, 2, 3)",
        "from itertools import *\ndef batched(): pass\nbatched()",
        "import math\ndef unused(): return math.fma",
        "chunk = imp = 1\nchunk + imp",
        "class A:\n def replace(self, count): pass\nA().replace(count=1)",
        "from __future__ import annotations\nclass A:\n def f(self, a: A) -> List: pass",
        "class A:\n def f(self, a: 'A', b: list[int] | None):\n  self.a: A = a\n  c: Nope = 1",
        "def asked():\n def g(a: A): pass\nclass A: pass\nasked()",
        "from typing import *\ndef f(a: List[int]) -> Optional['A']: pass",
        "class A:\n class B: pass\n def list(self) -> list: pass\n b: B",
    ],
    (12, 13, 14): [
        'x = f"n={d["n"]}"',
        """x = f"{f'{d['n']}'}" """,
        """x = f"{'\\n'.join(d)}" """,
        'x = f"{1 +\n 2}"',
        'x = f"""{1 # one\n}"""',
        'x = f"{d!r }"',
        'x = f"{1:{1:{1}}}"',
        "def f[T: list[int]](a: T) -> T: pass",
        "class A[T]: pass",
        "type Row = list[int]",
        "from itertools import batched as b",
        "import itertools as it\ndef asked(): it.batched\nasked()",
        "from math import *\nsumprod([1], [2])",
        "import statistics\nstatistics.correlation([1, 2], [1, 2], method='ranked')",
    ],
    (13, 14): [
        "def f[T = int](): pass",
        "import copy\ncopy.replace",
        "'a'.replace('a', 'b', count=1)",
        "from itertools import batched\nbatched('a', 1, strict=True)",
    ],
    (14,): [
        'x = t"{d}"',
        "try: pass\nexcept KeyError, ValueError: pass",
        "import heapq\nheapq.heapify_max([])",
        "import annotationlib",
        "map(abs, [], strict=True)",
        "class A:\n def f(self, a: A | None = None): pass",
        "class A:\n after: A",
        "def f() -> List[int]: pass",
        "def f(a: A): pass\nclass A: pass",
        "def f(a: 'A' | None): pass",
        "def f(a: list(int)): pass",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING: import re\ndef f(a: re.Match): pass",
    ],
    (11,): ["import imp"],
    (11, 12): ["from unittest import makeSuite"],
}


def needs(code):
    tree = parse(code)
    found = syntax_needs("m.py", code.encode(), RUNNING)
    return found + tree_needs({"m.py": tree} if tree else {}, ["asked"], "")


def runs(code):
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(compile(code, "m.py", "exec", dont_inherit=True), {"d": {"n": 1}})
    except Exception:
        return False
    return True


@pytest.mark.parametrize(("versions", "code"), [(v, c) for v in EXAMPLES for c in EXAMPLES[v]])
def test_the_versions_that_run_code_are_known_from_reading_it(versions, code):
    found = needs(code)
    assert tuple(v for v in VERSIONS if all(v in need.versions for need in found)) == versions
    assert runs(code) == (min(RUNNING, VERSIONS[-1]) in versions)


@pytest.mark.parametrize(
    "code",
    [
        'print(f"{d["n"}")',
        'print(f"{x")\nprint(f"{y}")',
        "print(f'{(x}#')",
        "print('can't and won't')",
        "print('don't', 'x')",
        "def f[x]:\n return x[0](1)",
        'x = f"' + '{f"' * 5000,
    ],
    ids=lambda code: code[:30],
)
def test_a_slip_that_no_python_accepts_is_not_put_down_to_the_version(code):
    assert not runs(code) and needs(code) == []


def test_the_parser_is_asked_about_syntax_that_the_scan_does_not_know():
    code = "try: pass\nexcept (KeyError, OSError), ValueError: pass"
    assert [need.line for need in syntax_needs("m.py", code.encode(), 11)] == [2] * runs(code)
