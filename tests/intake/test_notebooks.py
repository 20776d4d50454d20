"""Notebooks: what is kept must work, and experiments must not run."""

import json
import sys
import traceback

import pytest
from downloads import CAKE, code, doubt, notebook, write_folder

from harness.intake.unpack import read_folder

ENTRY = "cake_picker.py"
BOOM = "1 / 0"  # stands for anything that fails or runs long


def picker(answer):
    return f"class CakePicker:\n    def pick(self):\n        return {answer}\n"


@pytest.fixture
def read(tmp_path):
    return lambda text, name="a.ipynb": read_folder(write_folder(tmp_path, {name: text}), CAKE)


def pick(submission):
    module = {"__name__": "cake_picker"}
    exec(compile(code(submission)[ENTRY], ENTRY, "exec"), module)
    return module["CakePicker"]().pick()


@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\n!pip install x\nN = 7", "%%time\n" + picker("N")],
        ["pip install x", "%%bash\nN=1", "len?", "files = !ls\n%time N = 7", picker("N")],
        ["if True:\n    !ls\n    N = (15\n%8)", picker("N")],
        ["  N = 7", picker("N"), "this is not Python"],
        [
            "import no_such_package as plt, math\nfrom google.colab import drive",
            picker("math.isqrt(49)"),
        ],
        ["from math import *", picker("isqrt(49)")],
        [
            "import os.path\nimport os",
            "import xml.dom\nimport xml.sax",
            picker("xml.dom.Node.TEXT_NODE + 4"),
        ],
        [picker(1), BOOM, picker(7), "while True: pass"],
        ["class CakePicker(Missing): pass", picker(7)],
        [picker(7), (CAKE.starter / ENTRY).read_text()],
        [picker("f()"), f"def f(): return N\nprint({BOOM})", f"N = 7; {BOOM}"],
        [picker("N") + f"N = 7\nCakePicker().pick() / {BOOM}"],
        [picker("N"), "N = 1", "N = 7"],
        ["N = 7", picker("N"), "N = 1000\nCakePicker().pick()"],
        [
            "N = 7",
            picker("N"),
            f"def test(): CakePicker().pick() / {BOOM}",
            "for N in range(9): test()",
        ],
        ["def best(): return 7", picker("best()"), f"best = max(results) / {BOOM}"],
        ["import math", picker("math.isqrt(49)"), "math = math.sqrt(-1)"],
        ["T = []\nfor i in range(8):\n    T.append(i)", picker("T[-1]")],
        ["T = {}", "def fill():\n    T[0] = 7\n    print('done')", "fill()", picker("T[0]")],
        ["T = {}\ndef fill(table): table[0] = 7\nfill(T)", picker("T[0]")],
        ["def setup():\n    global N\n    N = 7\nsetup()", picker("N")],
        ["M = {}\ndef f(n):\n    M[n] = 7 // n\n    return M[n]", "f(0)", picker("f(1)")],
        ["M = {}", picker("M.get(0, 7)"), f"for n in range(9):\n    M.clear()\n    {BOOM}"],
        [f"row = {BOOM}", picker("[row for row in [7]][0]")],
        [f"self = {BOOM}", picker("7 if self else 0")],
        [
            "try:\n    from math import isqrt\nexcept ImportError:\n    isqrt = None",
            picker("isqrt(49)"),
        ],
        ["import functools", "@functools.cache\ndef f(): return 7", picker("f()")],
        ["def f(): return 6", "def more(g): return lambda: g() + 1", "f = more(f)", picker("f()")],
        [picker(1), "def better(self): return 7\nCakePicker.pick = better"],
        [picker(6), "class CakePicker(CakePicker):\n    def pick(self): return super().pick() + 1"],
        [picker(7).replace("CakePicker", "Mine"), "CakePicker = Mine"],
        [
            picker(7) + f"if __name__ == '__main__':\n    {BOOM}",
            "from cake_picker import CakePicker",
        ],
        ["N = 7", "from __future__ import annotations\n" + picker("N")],
        [
            "%%writefile cake_picker.py\n" + picker(1),
            "%%writefile cake_picker.py\n" + picker("N"),
            "%%writefile -a cake_picker.py\nN = 7",
            "import cake_picker\n" + BOOM,
        ],
    ],
)
def test_the_class_works_without_the_experiments(read, cells):
    submission = read(notebook(*cells))
    assert doubt(submission) is None
    assert pick(submission) == 7
    assert len(submission.code[ENTRY].origins[ENTRY]) == code(submission)[ENTRY].count(b"\n")


def test_the_recursion_limit_is_kept(read):
    limit = sys.getrecursionlimit()
    try:
        pick(read(notebook("import sys", f"sys.setrecursionlimit({limit + 7})", picker(0))))
        assert sys.getrecursionlimit() == limit + 7
    finally:
        sys.setrecursionlimit(limit)


def test_an_error_has_its_cell_and_line(read):
    submission = read(notebook("x = 1", "%%time\nprint(1)\n" + picker(BOOM)))
    with pytest.raises(ZeroDivisionError) as caught:
        pick(submission)
    line = traceback.extract_tb(caught.tb)[-1].lineno
    assert submission.code[ENTRY].origins[ENTRY][line - 1] == "cell 2, line 5"


def test_a_syntax_error_in_the_class_has_its_cell_and_line(read):
    submission = read(notebook("x = 1", "y = (", picker("1 +")))
    with pytest.raises(SyntaxError) as caught:
        pick(submission)
    assert submission.code[ENTRY].origins[ENTRY][caught.value.lineno - 1] == "cell 3, line 3"


def test_a_written_helper(read):
    submission = read(notebook("%%writefile dp.py\nN = 7", "import dp\n" + picker("dp.N")))
    assert code(submission)["dp.py"] == b"N = 7\n"
    assert submission.code[ENTRY].origins["dp.py"] == ("cell 1, line 2",)


@pytest.mark.parametrize(
    "text", [notebook(picker(7), picker("1 +")), notebook(picker(1), picker(7), counts=[9, 2])]
)
def test_doubt_about_the_version_waits(read, text):
    submission = read(text)
    assert "CakePicker" in doubt(submission)
    assert pick(submission) == 7


@pytest.mark.parametrize("name", ["a.ipynb.txt", "a.ipynb.json", ENTRY])
def test_a_notebook_under_another_name(read, name):
    assert pick(read(notebook(picker(7)), name)) == 7


def test_a_byte_order_mark(read):
    assert pick(read(notebook(picker(7)).encode("utf-8-sig"))) == 7


def test_an_older_format(read):
    cell = {"cell_type": "code", "input": [picker(7)], "outputs": [], "language": "python"}
    book = {"nbformat": 3, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    assert pick(read(json.dumps(book))) == 7


def test_a_renamed_class_beside_the_starter_is_offered_and_waits(tmp_path, read):
    write_folder(tmp_path, {ENTRY: (CAKE.starter / ENTRY).read_text()})
    submission = read(notebook(picker(7).replace("CakePicker", "Mine")))
    assert b"class Mine" in code(submission)[ENTRY]
    assert "does not define CakePicker" in doubt(submission)
