"""The counter that is compiled into code changes nothing that the code does, and misses no loop."""

import dis
import traceback
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest

from harness.judge.mends.ranking import all_edits
from harness.model.faults import StepLimit
from harness.sandbox.built_ins import BuiltIns
from harness.sandbox.instrument import compile_counted
from harness.sandbox.meter import LineTracer, Meter
from harness.sandbox.recompile import Recompiler

PATH = "/student/work.py"
PROGRAMS = [
    'def f():\n    "Doc."\nclass A:\n    "Own."\ngot = f.__doc__, A.__doc__, f(), sorted(vars())',
    "def f(a):\n    for x in a:\n        pass\n    return locals()\ngot = f([1])",
    "got = [(x, y) for x in range(4) if x for y in range(x)], {x: 0 for x in 'ab'}, (lambda: 0)()",
    "def f():\n    while True:\n        yield (yield)\ng = f()\nnext(g)\ngot = g.send(3)",
    "for x in ():\n    pass\nelse:\n    got = 1\nwhile False: pass\nelse: got += 1",
    "class A:\n    def f(self): return 1\nclass B(A):\n    __x = 2\n"
    "    def f(self): return super().f() + self.__x\ngot = B().f()",
    "from __future__ import annotations\ndef f(a: list[int] | str) -> int | None: pass\n"
    "got = f.__annotations__",
    "match [1, -2 + 1j, 3]:\n    case [1, -2 + 1j, *rest]:\n        got = rest",
    "a = [*range(9)]\na[2:4] = 'xyz'\ndel a[0], a[::3]\na[1:2] += [0]\nh, *t = a\ngot = a, h, t",
    "t = (1,)\nt += (2,)\ns = {1}\ns |= {2}\nd = {**{1: 2}, 3: 4}\ngot = t, s, d, 1 < 2 in t",
    "it = iter(range(9))\ngot = any(map(bool, it)), next(it), 4 in it, max(it), sum([[1]], [])",
    "a = [3, 1, 2]\nlist.sort(a, key=abs)\ngot = a.pop(0), a.index(3), list(map(min, [a, a]))",
    "class L(list):\n    def __len__(self): raise ValueError\n"
    "    def __contains__(self, x): return 1\na = L([1])\ngot = 5 in a, a[:], a.count(1)",
    "got = len(range(10**12)[1:]), 10**30 in range(10**40), any(range(10**30)), type(str(5))",
    "got = f'{[x for x in (1, 2)]} {(1, 2)[1:]}', isinstance([], list), dict(a=1), 'b' in 'abc'",
    "seen = []\nclass A:\n    def __eq__(self, other): return not seen.append(0)\n"
    "[A(), A()].remove(A())\ngot = seen",
    "def f(a):\n    for x in a:\n        a.remove(\n            9)\nf([1])",
    "def f(n):\n    return [\n        1 // (n - k)\n        for k in range(3)\n    ]\nf(2)",
    "[].pop(0)", "min([])", "min(5)", "[1].index(2)", "1 in 5", "[] in {1}", "1 in 'a'",
    "(1,) + [2]", "a = []\ndel a[3]", "[].insert()", "a = [1]\na[:] = 5", "a = 1\na += [1]",
    "b += 1 + b", "return 5", "def f(:\n    pass",
    "x = " + "+".join(["len('a')"] * 1500) + "\ngot = x",
]  # fmt: skip


def outcome(compiling, source):
    """What it leaves in `got`, or its error with the lines of the traceback."""
    names = {"__name__": "work"}
    try:
        exec(compiling(source.encode(), PATH), names)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [(frame.lineno, frame.name) for frame in frames if frame.filename == PATH]
        return type(error), getattr(error, "msg", str(error)), getattr(error, "lineno", 0), lines
    return repr(names["got"])


def plain(source, path):
    return compile(source, path, "exec", dont_inherit=True)


@pytest.mark.parametrize("source", PROGRAMS, ids=range(len(PROGRAMS)))
@pytest.mark.parametrize("built_ins", [None, BuiltIns("/student")], ids=["steps", "itemised"])
def test_results_errors_and_line_numbers_stay_as_they_are(source, built_ins):
    counted = partial(compile_counted, meter=Meter(), built_ins=built_ins)
    assert outcome(counted, source) == outcome(plain, source)


@pytest.mark.parametrize("source", PROGRAMS[:17], ids=range(17))
def test_there_are_never_more_steps_than_lines_and_calls(source):
    """So an author's `steps`, chosen for lines, allows all that it did."""
    meter, tracer = Meter(), LineTracer("/student")
    outcome(partial(compile_counted, meter=meter), source)
    tracer.start()
    try:
        outcome(plain, source)
    finally:
        tracer.stop()
    assert meter.stop() <= sum(sum(counts.values()) for counts in tracer.lines.values())


def test_a_step_is_a_call_or_a_turn_of_a_loop():
    meter = Meter()
    source = "def f(n):\n    while n:\n        n -= 1\n[f(3) for _ in range(10)]\n(lambda: 0)()"
    exec(compile_counted(source.encode(), PATH, meter), {})
    assert meter.stop() == 10 * (1 + 1 + 3) + 1


@pytest.mark.parametrize(
    ("source", "steps"),
    [
        ("for x in [y for y in 'ab']: pass", 4),
        ("for x in 'a':\n    got = [y\nfor y in 'abc']", 4),
        ("@(lambda f: f)\nclass A:\n    pass", 1),
        ("try: 1 / 0\nexcept:\n    for x in 'ab': pass\nfinally:\n    for x in 'a': pass", 3),
        ("match 1:\n    case 1:\n        for x in '': pass\n        else:\n"
         "            for x in 'ab': pass", 2),
    ],
)  # fmt: skip
def test_steps_are_found_wherever_they_stand(source, steps):
    exec(compile_counted(source.encode(), PATH, meter := Meter()), {})
    assert meter.stop() == steps


@pytest.mark.parametrize(
    "source",
    [
        "for _ in range(10**6):\n    try:\n        for _ in range(10**6): pass\n    except: pass",
        "def f(n):\n    try: n and f(n - 1)\n    except: pass\n    n and f(n - 1)\nf(22)",
        "def f():\n    try:\n        for _ in range(10**6): pass\n    finally: return\nf()\nf()",
        "import contextlib\nfor _ in range(10**4):\n    with contextlib.suppress(BaseException):\n"
        "        sum(x for x in range(999))",
    ],
)
def test_except_cannot_swallow_the_cap(source):
    meter = Meter()
    meter.start(500)
    with pytest.raises(StepLimit):
        exec(compile_counted(source.encode(), PATH, meter), {})
    assert (meter.has_run_out, meter.stop()) == (True, 500)


SET_UP = (
    "import bisect, collections, heapq\na = [*range(100)]; t = (*a,); s = {*a}; w = 'x' * 100\n"
)


@pytest.mark.parametrize(
    ("line", "searched", "moved"),
    [
        ("min(a)", 100, 0), ("min(1, 2)", 0, 0), ("f = sum; f(t)", 100, 0), ("sorted(s)", 100, 0),
        ("max(enumerate(a))", 100, 0), ("list(map(sum, [a, a]))", 200, 2), ("all(a)", 1, 0),
        ("any(map(bool, [0, 0, 0, 0, 0, 1, 0]))", 6, 0), ("heapq.nsmallest(2, a)", 100, 0),
        ("9 in a", 10, 0), ("-1 not in t", 100, 0), ("9 in s", 0, 0), ("'y' in w", 100, 0),
        ("a.index(29)", 30, 0), ("a.index(29, 20)", 10, 0), ("a.count(0)", 100, 0),
        ("a.remove(9)", 10, 90), ("list.remove(a, 99)", 100, 0), ("f = a.pop; f(0)", 0, 99),
        ("a.pop()", 0, 0), ("a.pop(-11)", 0, 10), ("a.insert(80, 0)", 0, 20), ("a.append(0)", 0, 0),
        ("del a[0]", 0, 100), ("a[50:50] = [0]", 0, 51), ("bisect.insort(a, 50)", 0, 50),
        ("a[10:]", 0, 90), ("w[1:]", 0, 99), ("a + a", 0, 200), ("[0] * 70", 0, 70),
        ("[*a]", 0, 100), ("list(t)", 0, 100), ("a.copy()", 0, 100), ("a += [0]", 0, 1),
        ("t += (0,)", 0, 101), ("w += 'x'", 0, 0), ("first, *rest = a", 0, 100), ("t in s", 0, 100),
        ("range(100)[1:]", 0, 0), ("s | {0}", 0, 100), ("a.extend(t)", 0, 100),
        ("w.rfind('y', 20, 50)", 30, 0), ("w.rindex('x')", 1, 0), ("w.count('x', 3, 4)", 1, 0),
        ("w.find('y', 5, 10)", 5, 0), ("w.split('x', 1)", 0, 100), ("90 in reversed(a)", 10, 0),
        ("w = w + 'x' + 'y'", 0, 0), ("w = 'x' + w", 0, 101), ("sum([a, a], [])", 2, 200),
        ("collections.deque().appendleft(0)", 0, 0), ("bisect.bisect(a, 5)", 0, 0),
        ("dict.fromkeys(a)", 0, 100),
    ],
)  # fmt: skip
def test_built_ins_are_charged_for_the_items_that_they_meet(line, searched, moved):
    built_ins = BuiltIns("/student")
    exec(compile_counted(f"{SET_UP}{line}".encode(), PATH, Meter(), built_ins), {})
    assert built_ins.tally.get((PATH, 3), [0, 0]) == [searched, moved]


def instructions(code):
    """Without the notes that Python 3.13 added to a class, which may be the old ones."""
    return [
        (this.opname, instructions(value) if hasattr(value, "co_code") else repr(value))
        for this, following in pairwise([*dis.get_instructions(code), None])
        if not following or following.argval not in ("__firstlineno__", "__static_attributes__")
        for value in [this.argval]
    ]


@pytest.mark.parametrize("name", ["crash-on-last-piece", "lookahead-2"])
def test_recompiling_one_function_gives_the_code_that_the_whole_file_would(name):
    text = (Path(__file__).parents[1] / f"samples/pickers/{name}/cake_picker.py").read_text()
    text = text.replace("import cake", "import os")  # a call on an imported name compiles otherwise
    compiled = []

    def whole(source):
        compiled.append(source)
        return plain(source, PATH)

    recompiler = Recompiler(text.encode(), whole)
    edited = [edit.apply(text).encode() for edit in all_edits(text)]
    for source in edited[::3]:
        try:
            due = instructions(plain(source, PATH))
        except SyntaxError:
            with pytest.raises(SyntaxError):
                recompiler.edited(source)
        else:
            assert instructions(recompiler.edited(source)) == due, source.decode()
    assert sum(b"import os" not in source for source in compiled) > len(edited) / 6


TWO = "def f():\n    return 1\n\nclass A:\n    def g(self):\n        return 2\ngot = f(), A().g()\n"


@pytest.mark.parametrize(
    ("old", "new", "is_whole"),
    [
        ("return", "return 5 +", False),
        ("return 2", "x = 3\n        return x", False),
        ("return 1", "return 1\nf = int", True),
        ("return 2", "return super().g", True),
        ("g()\n", "g()\ngot = 0\n", True),
    ],
)
def test_only_edits_that_reach_outside_a_body_need_the_whole_file(old, new, is_whole):
    compiled = []

    def whole(source):
        compiled.append(source)
        return plain(source, PATH)

    recompiler, text = Recompiler(TWO.encode(), whole), TWO.replace(old, new)
    assert outcome(lambda source, _: recompiler.edited(source), text) == outcome(plain, text)
    assert (text.encode() in compiled) == is_whole
