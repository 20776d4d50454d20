"""Fusc: the four approaches, marking, and `grade play`."""

import os
import re

import pygame
import pytest
from conftest import ROOT, mark_class
from hypothesis import given, strategies

from reference.fusc import fusc as model

FIRST_50 = (
    "0 1 1 2 1 3 2 3 1 4 3 5 2 5 3 4 1 5 4 7 3 8 5 7 2 "
    "7 5 8 3 7 4 5 1 6 5 9 4 11 7 10 3 11 8 13 5 12 7 9 2 9"
)
EXAMPLES = {
    path.parent.name: path.read_text() for path in ROOT.glob("docs/examples/fusc/*/fusc.py")
}
CACHED, PLAIN = EXAMPLES["cached"], EXAMPLES["plain-recursion"]
ONLY_FUSC = CACHED[: CACHED.index("def fusc_seq")]
ONLY_SEQ = EXAMPLES["by-bits"][EXAMPLES["by-bits"].index("members = ") :]
GENERATOR = """
from itertools import islice
def stern():
    this, following = 0, 1
    while True:
        yield this
        this, following = following, this + following - 2 * (this % following)
def fusc(n): return next(islice(stern(), n, None))
def fusc_seq(count): return [*islice(stern(), count)]
"""
IDLE = {
    "does-nothing": "def fusc(n): pass\ndef fusc_seq(count): pass",
    "echoes": "def fusc(n): return n\ndef fusc_seq(count): return list(range(count))",
    "constants": "def fusc(n): return 1\ndef fusc_seq(count): return [0, 1]",
    "halves": "def fusc(n): return n / 2\ndef fusc_seq(count): return []",
    "guesses": "from random import randrange\ndef fusc(n): return randrange(n + 1)\n"
    "def fusc_seq(count): return [fusc(n) for n in range(count)]",
}
MORE = {
    "slow-float": PLAIN.replace("n // 2", "int(n / 2)"),
    "returns-float": CACHED.replace("return fusc(half)\n", "return fusc(n / 2)\n"),
    "64-bits": EXAMPLES["by-bits"].replace("bin(n)[2:]", "bin(n)[2:][-64:]"),
    "cached-list": CACHED.replace("def fusc_seq", "@cache\ndef fusc_seq"),
    "refilled": CACHED
    + "one = []\ndef fusc_seq(c):\n    one[:] = map(fusc, range(c))\n    return one",
    "numpy-table": "import numpy\n"
    + EXAMPLES["whole-sequence"].replace("def fusc(n):", "def fusc(n):\n    numpy.zeros(n)"),
    "one-more": CACHED.replace("range(count)", "range(count + 1)"),
    "from-one": CACHED.replace("range(count)", "range(1, count + 1)"),
    "zero-is-one": CACHED.replace("return n\n", "return 1\n"),
    "half-done": CACHED + "def fusc_seq(count): raise NotImplementedError",
    "seq-missing": ONLY_FUSC,
    "seq-loops": ONLY_FUSC + "def fusc_seq(count):\n    while True:\n        pass",
    "seq-grows-for-ever": ONLY_FUSC + "def fusc_seq(c):\n    a = [0]\n    while a: a.append(1)",
    "slow-and-seq-loops": PLAIN + "def fusc_seq(count):\n    while count >= 0:\n        count += 1",
    "seq-empty": ONLY_FUSC + "def fusc_seq(count): return []",
    "seq-only-begun": ONLY_FUSC + "def fusc_seq(count): return [0, 1, 1, 2][:count]",
    "fusc-missing": ONLY_SEQ,
    "fusc-crashes": ONLY_SEQ + "def fusc(n): return [][n]",
    "fusc-loops": ONLY_SEQ + "def fusc(n):\n    while n >= 0: pass",
    "fusc-recurs": ONLY_SEQ + "def fusc(n): return fusc(n)",
    "slow-slip": PLAIN.replace("half + 1", "half - 1"),
    "generator": GENERATOR,
    "hangs": CACHED.replace("    return [", "    while count == 3: pass\n    return ["),
}
TWICE = [["fusc_seq", 0], ["fusc_seq", 0]]
FLOAT_LIMIT = [["fusc", "54 bits"]]
# The verdict, growth if it passes, cause, mark and smallest failing calls.
EXPECTED = {
    "cached": ("correct", "polynomial", None, 6, None),
    "by-bits": ("correct", "polynomial", None, 6, None),
    "plain-recursion": ("correct", "exponential", "no-memo", 4, None),
    "whole-sequence": ("correct", "exponential", "exponential-loop", 4, None),
    "numpy-table": ("correct", "exponential", "exponential-loop", 4, None),
    "float-halves": ("wrong-answer", None, "float-division", 3, FLOAT_LIMIT),
    "slow-float": ("wrong-answer", None, "float-division", 3, FLOAT_LIMIT),
    "returns-float": ("wrong-answer", None, "float-division", 3, [["fusc", 2]]),
    "64-bits": ("wrong-answer", None, "large-n", 3, [["fusc", "65 bits"]]),
    "leaky-list": ("wrong-answer", None, "leaks-list", 3, [["fusc_seq", 2], ["fusc_seq", 1]]),
    "cached-list": ("wrong-answer", None, "leaks-list", 3, TWICE),
    "refilled": ("wrong-answer", None, "leaks-list", 3, TWICE),
    "stale-list": ("wrong-answer", None, "stale-state", 2, [["fusc_seq", 1], ["fusc_seq", 0]]),
    "odd-counts": ("wrong-answer", None, "count-parity", 3, [["fusc_seq", 3]]),
    "no-empty-list": ("wrong-answer", None, "smallest-input", 3, [["fusc_seq", 0]]),
    "one-more": ("wrong-answer", None, "one-function", 3, [["fusc_seq", 0]]),
    "from-one": ("wrong-answer", None, "one-function", 3, [["fusc_seq", 1]]),
    "zero-is-one": ("wrong-answer", None, "wrong-result", 3, [["fusc", 0]]),
    "half-done": ("crash", None, "one-function", 2, [["fusc_seq", 0]]),
    "seq-missing": ("crash", None, "one-function", 2, [["fusc_seq", 0]]),
    "seq-loops": ("timeout", None, "one-function", 2, [["fusc_seq", 0]]),
    "seq-grows-for-ever": ("timeout", None, "one-function", 2, [["fusc_seq", 0]]),
    "slow-and-seq-loops": ("timeout", None, "one-function", 2, [["fusc_seq", 0]]),
    "seq-empty": ("wrong-answer", None, "one-function", 2, [["fusc_seq", 1]]),
    "seq-only-begun": ("wrong-answer", None, "one-function", 2, [["fusc_seq", 5]]),
    "fusc-missing": ("crash", None, "one-function", 2, [["fusc", 0]]),
    "fusc-crashes": ("crash", None, "one-function", 2, [["fusc", 0]]),
    "fusc-loops": ("timeout", None, "one-function", 2, [["fusc", 0]]),
    "fusc-recurs": ("crash", None, "one-function", 2, [["fusc", 0]]),
    "slow-slip": ("wrong-answer", None, "wrong-operator", 3, [["fusc", 3]]),
    "generator": ("correct", "exponential", "exponential-loop", 4, None),
    "hangs": ("timeout", None, "endless-loop", 3, [["fusc_seq", 3]]),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    home = tmp_path_factory.mktemp("fusc")
    (home / "config.yaml").write_text("seed: 1\nmoves: 1000")
    mark_class(home, EXAMPLES | IDLE, "--assignment", "fusc", entry="fusc.py")
    # These are for the diagnosers. The findings of the first run are kept.
    return mark_class(home, MORE, "--assignment", "fusc", entry="fusc.py")


@pytest.mark.parametrize("id", sorted({*EXAMPLES, *MORE}))
def test_each_submission_gets_its_result(results, id):
    row = results[id]
    calls = row["failure"] and row["failure"]["case"]
    calls = calls and [[name, n if n < 100 else f"{n.bit_length()} bits"] for name, n in calls]
    growth = row["growth"] if row["verdict"] == "correct" else None
    assert (row["verdict"], growth, row["diagnosis"], row["total"], calls) == EXPECTED[id]


@pytest.mark.parametrize("id", IDLE)
def test_code_with_no_method_is_offered_nothing(results, id):
    assert results[id]["parts"]["b"]["suggested"] is None


def test_a_config_may_list_the_slips_that_are_left_to_mends(tmp_path):
    causes = "{base-case: 50%, starts-at-one: 50%, tiny-counts: 50%, wrong-length: 50%}"
    (tmp_path / "config.yaml").write_text(
        f"moves: 1000\nrubric:\n  fusc:\n    b:\n      causes: {causes}"
    )
    marked = mark_class(tmp_path, {"ada": CACHED}, "--assignment", "fusc", entry="fusc.py")
    assert marked["ada"]["total"] == 6


@pytest.mark.parametrize("count", [50, 0, 1, 2, 49, 7])
def test_all_four_approaches_give_the_published_members(count):
    due = [int(member) for member in FIRST_50.split()][:count]
    assert [model.plain(n) for n in range(count)] == due == model.built(count)
    assert [model.cached(n) for n in range(count)] == due == model.kept(count)


@given(strategies.integers(1, 2**200))
def test_large_members_obey_newmans_formula(n):
    before, this = model.fusc(n - 1), model.fusc(n)
    assert model.fusc(n + 1) == before + this - 2 * (before % this)


def test_play_prints_the_members_and_plots_the_costs(grade, tmp_path):
    out = grade("play", "--assignment", "fusc", "--screenshot", "plot.png").stdout
    assert FIRST_50 in out
    assert pygame.image.load(tmp_path / "plot.png").get_size() == (1280, 720)
    rows = re.findall(r"(?m)^ +(?:18|1024) +(\d+) +(\d+) +(\d+) +(\d+)$", out.replace(",", ""))
    (plain, cached, _, _), (_, _, built, kept) = ([int(n) for n in row] for row in rows)
    assert plain > 100 * cached and built > 100 * kept


def test_play_with_no_display_says_so(grade):
    env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and "SDL" not in k}
    done = grade("play", "--assignment", "fusc", "--seed", 1, env=env)
    assert done.returncode == 0 and "no display" in done.stdout.splitlines()[-1]
