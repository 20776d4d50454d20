"""What a name reaches: through main guards, scopes and other files, and against the starter."""

import ast

import pytest

from harness.source.main_guard import on_import
from harness.source.reach import is_untouched, reached


@pytest.mark.parametrize(
    "test",
    [
        "__name__ == '__main__'",
        "'__main__' == __name__",
        "__name__ != '__main__'",
        "'__main__' != __name__",
        "__name__ == '_main_'",
        "not __name__ == '__main__'",
        "__name__ in ('__main__',)",
        "__name__ not in ['__main__']",
        "True and __name__ == '__main__'",
        "__name__ != '__main__' or False",
    ],
)
def test_a_guard_gives_the_side_that_python_runs(test):
    source, module = f"if {test}:\n side = 1\nelse:\n side = 2", {"__name__": "m"}
    exec(source, module)
    assert list(map(ast.unparse, on_import(ast.parse(source).body))) == [f"side = {module['side']}"]


@pytest.mark.parametrize(
    "test", ["__name__ == 'm'", "__name__ == '__main__' or DEBUG", "__name__ in ('__main__', 'm')"]
)
def test_a_test_that_may_go_either_way_is_kept(test):
    body = ast.parse(f"if {test}: side = 1").body
    assert on_import(body) == body


def trees(source, **others):
    return {f"{name}.py": ast.parse(text) for name, text in {"m": source, **others}.items()}


def reaches_marked(source, main="", names=("f",), **others):
    used = reached(trees(source, **others), names, main)
    return any("MARKED" in ast.unparse(statement) for _, statement in used)


@pytest.mark.parametrize(
    "source",
    [
        "def g(): MARKED\ndef f(): return lambda: [g() for _ in ()]",
        "g = MARKED\ndef f(g=g): pass",
        "g = MARKED\ndef f(key=lambda g: 0): return g",
        "g = MARKED\ndef f(): return [g for g in g]",
        "g = MARKED\nclass f:\n g = g",
        "g = MARKED\nclass f:\n g = 1\n def m(self): return g",
        "g = MARKED\ndef f():\n g = 1\n def inner():\n  global g\n  return g",
        "T = []\nT.append(MARKED)\ndef f(): return T",
        "def setup():\n global g\n g = MARKED\nsetup()\ndef f(): return g",
        "class f: pass\nf.m = MARKED",
        "if __name__ == '__main__': pass\nelse: g = MARKED\ndef f(): return g",
    ],
)
def test_what_is_reached(source):
    assert reaches_marked(source)


@pytest.mark.parametrize(
    "source",
    [
        "x = MARKED\ndef f(x): return x",
        "x = MARKED\ndef f():\n x = 1\n def inner():\n  nonlocal x\n  x += 1",
        "x = MARKED\ndef f(): return [(x := y) for y in ()], x",
        "def f(): return g\nif __name__ != '__main__': pass\nelse: g = MARKED",
        "M = {}\ndef f(): return M\ndef old(): M[0] = MARKED",
        "def f(): return n\ndef test():\n global n\n n = 0\n assert f() == MARKED\ntest()",
        "import numpy\ndef f(): return numpy\nwanted = numpy.sort(MARKED)",
    ],
)
def test_what_is_not(source):
    assert not reaches_marked(source)


def test_only_a_programs_own_file_runs_as_a_script():
    guarded = "if __name__ == '__main__': MARKED"
    assert reaches_marked(guarded, "m.py", ())
    assert not reaches_marked("import h", "m.py", (), h=guarded)


STARTER = "import math\ndef f(x):\n 'Write this.'\n return x\ndef other(): pass\n"


@pytest.mark.parametrize(
    ("source", "untouched"),
    [
        ("def f(x: int) -> int:  # mine\n return x\nprint(f(1))", True),
        (STARTER + "if '__main__' == __name__:\n f = 1", True),
        (STARTER + "def helper(): return 1\ndef other(): return helper()", True),
        (STARTER.replace("return x", "return -x"), False),
        (STARTER + "def my_f(x): return -x", False),
        (STARTER + "if __name__ == '__main__': pass\nelse: f = abs", False),
        ("from mine import f", False),
    ],
)
def test_the_starter_is_known(source, untouched):
    assert is_untouched(trees(source), trees(STARTER), ["f"], "", ["other"]) == untouched
