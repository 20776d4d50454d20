"""`grade audit`, and its line on the class page."""

import pytest
from courses import Course

MODEL = """\
def size(n):
    if n < 0:
        return -n
    return n
"""
SIGN = "def sign(n):\n    if n == 0:\n        return 0\n    return n // abs(n)\n"
ASSIGNMENT = """\
from harness import Assignment, Calls, CodePart, Tests
ASSIGNMENT = Assignment("own", "Own", [
    CodePart("a", "Size", Calls("size.py", "size", {}), 4),
    CodePart("b", "Sign", Tests("sign.py", "test_sign.py"), 4),
])
"""


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.write("config.yaml", "assignment: own\n")
    course.write("own/assignment.py", ASSIGNMENT.format("[(-5,), (-7,), (6,), (8,)]"))
    course.write("own/size.py", MODEL)
    course.write("own/sign.py", SIGN)
    course.write("own/test_sign.py", "from sign import sign\ndef test_it(): assert sign(4) == 1\n")
    course.write("own/public/starter/size.py", "def size(n):\n    pass\n")
    return course


def test_it_shows_lines_survivors_kinds_and_what_takes_no_work(course):
    before = course.files()
    size, sign = course.run("audit").split("(b) Sign")
    assert "that the cases run: 4 of 4" in size
    assert "size.py, line 2\n      -    if n < 0:\n      +    if n < 1:\n" in size
    assert "+    if n > 0:" not in size  # which is caught
    assert "4 cases, of these kinds, which share the partial credit:\n" in size
    assert ":\n    2 like size(6)\n    2 like size(-5)\n" in size
    assert "The starter earns 0 of 4" in size and "always gives one answer would wait" in size
    assert "Not run: sign.py, line 3: return 0" in sign
    assert "+    return 1\n" in sign and "+    if n != 0:" not in sign
    assert {name for name in course.files().keys() - before if "__pycache__" not in name} == set()


def test_it_shows_an_assignment_that_will_not_mark(course, grade):
    course.write("own/assignment.py", ASSIGNMENT.format("[(5,), (8,)]").replace('CodePart("b', "#"))
    done = grade("audit")
    assert done.returncode == 1
    assert "Not run: size.py, line 3: return -n" in done.stdout
    assert "# pragma: no cover" in done.stdout


def test_the_class_page_keeps_its_line(course):
    course.write("class/ann/size.py", MODEL)
    for command in ("class", "class", "mark ann a 3"):
        course.run(*command.split())
        assert "The cases run 6 of 7 statements in the model answer, and catch" in course.shown()
