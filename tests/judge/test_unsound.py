"""An assignment stops where its cases would give wrong marks, and only there."""

import pytest
from courses import Course

MODEL = """\
import random

def size(n):
    if n < 0:
        return -n
    return n

def one_line(n):
    if n < 0: return -n
    return n

def marked(n):
    if n < 0:  # pragma: no cover
        return -n
    return n

def shuffled(items):
    return random.sample(items, len(items))

def least(items):
    return min(random.sample(items, len(items)), default=0)

def has_repeat(items):
    return len(set(items)) < len(items)

def has_repeat_by_loop(items):
    seen = set()
    for item in items:
        if item in seen:
            return True
        seen.add(item)
    return False

def has_majority(items):
    return bool(items) and 2 * items.count(sorted(items)[len(items) // 2]) > len(items)

def least_gap(items):
    items = sorted(items)
    return min(map(int.__sub__, items[1:], items), default=-1)

def first_repeat(items):
    firsts = dict(zip(items[::-1], range(len(items))[::-1]))
    return min(set(range(len(items))) - set(firsts.values()), default=-1)

def least_digit(items):
    return min(items, default=-1)

def total(items):
    return sum(item for item in items)

def halved(n):
    while n != 1:
        n //= 2
    return n

def either(n):
    return n if n > 0 else -n

def or_else(n):
    return n or -1

def only_said(n):
    if n > 1:
        raise ValueError("large" if n > 0 else "small")
    return n

IS_LOUD = False

def optional(n, extra=None):
    return (n * 2 if IS_LOUD else n) + (sum(extra) if extra else 0)
"""
ASSIGNMENT = """\
from harness import Assignment, Calls, CodePart, Tests
def lists(rng, size):
    while True:
        yield (rng.choices(range(4 * size + 1), k=size),)
def digits(rng, size):
    while True:
        yield (rng.choices(range(10), k=size),)
def distinct(rng, size):
    yield (rng.sample(range(4 * size), size),)
def part(function, cases, within=None, label="a", **options):
    growth = {{"efficient": 2, "within": within}} if within else {{}}
    return CodePart(label, "", Calls("work.py", function, cases, **options), 4, **growth)
UP, DOWN = [(1,), (2,)], [(-1,), (-2,)]
ASSIGNMENT = Assignment("own", "Own", [{}])
"""
TESTS = 'CodePart("b", "", Tests("work.py", "test_work.py"), 4)'


def course_with(home, parts):
    course = Course(home)
    course.write("config.yaml", "seed: 1\nmoves: 1000\nassignment: own\n")
    course.write("own/assignment.py", ASSIGNMENT.format(parts))
    course.write("own/test_work.py", "from work import size\ndef test_it(): assert size(-1) == 1\n")
    course.write("own/public/checks.py", "")
    for folder in ("own", "class/ann"):
        course.write(f"{folder}/work.py", MODEL)
    return course


@pytest.mark.parametrize(
    ("parts", "place", "remedy"),
    [
        ('part("size", UP)', "work.py, line 5", "# pragma: no cover"),
        ('part("one_line", UP)', "work.py, line 9", "# pragma: no cover"),
        ('part("either", UP)', "work.py, line 57", "runs `-n` in this statement"),
        ('part("either", UP), part("either", UP, label="b")', "work.py, line 57", "`-n`"),
        ('part("or_else", UP)', "work.py, line 60", "runs `-1` in this statement"),
        ('part("shuffled", lists)', "work.py, line 18", "check="),
        ('part("has_repeat", lists, "n")', "assignment.py, line 2", "growth_cases="),
        ('part("has_repeat_by_loop", lists, "n")', "assignment.py, line 2", "far less than"),
        ('part("least_gap", lists, "n log n")', "assignment.py, line 2", "growth_cases="),
        ('part("first_repeat", lists, "n")', "assignment.py, line 2", "growth_cases="),
        ('part("halved", [(4,), (0,)])', "work.py", "skip_crashes=True"),
    ],
)
def test_it_stops_with_the_place_and_the_remedy(tmp_path, parts, place, remedy):
    said = course_with(tmp_path, parts).refused("class")
    assert f"{place}: " in said and remedy in said


def test_what_is_sound_does_not_stop(tmp_path):
    parts = [
        '"marked", UP',
        '"one_line", UP',  # with the next, which runs the rest of it
        '"one_line", DOWN',
        '"either", UP',  # likewise
        '"either", DOWN',
        '"only_said", UP',  # a message is never compared
        '"optional", UP',
        '"size", UP',  # with the tests
        '"least", lists',
        '"has_repeat", lists, "n", growth_cases=distinct',
        '"has_repeat_by_loop", lists, "n", growth_cases=distinct',
        '"has_majority", lists, "n log n"',  # never so in a large case, which is the worst
        '"least_digit", digits, "n"',  # always 0, but a later item could be less
        '"total", lists, "n^2"',  # better than it need be
    ]
    listed = [f'part({each}, label="p{number}")' for number, each in enumerate(parts)]
    course = course_with(tmp_path, ", ".join([*listed, TESTS]))
    course.run("class")
    assert course.results["ann"]["total"] == course.results["ann"]["out_of"]
