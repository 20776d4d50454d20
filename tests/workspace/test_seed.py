"""A course's secret seed: which commands make it, where it is kept, and who never sees it."""

import json
import os

import pytest
from conftest import run_grade
from courses import CONSTANT, DOUBLES, TinyCourse


def unseeded(home):
    course = TinyCourse(home)
    course.configure(seed=None)
    course.write("class/ann/double.py", DOUBLES)
    course.write("class/bob/double.py", CONSTANT)
    return course


@pytest.fixture
def course(tmp_path):
    return unseeded(tmp_path / "course")


def made(course):
    """What the commands have added to the course's folder."""
    return {path.name for path in course.home.iterdir()} - {"class", "config.yaml", "tiny"}


def test_each_course_keeps_a_secret_seed_of_its_own(course, tmp_path):
    assert "secret seed" in course.run("class")
    seed = json.loads(course.read("tutor-marks.json"))["seed"]
    said = course.run("class")
    assert ("seed" in said, "2 of them unchanged" in said) == (False, True)
    assert str(seed) not in course.shown()
    course.configure(seed=seed)
    assert "2 of them unchanged" in course.run("class")

    other = unseeded(tmp_path / "other")
    assert other.run("class/ann").splitlines()[-1].startswith("Back up tutor-marks.json")
    assert json.loads(other.read("tutor-marks.json"))["seed"] not in (seed, None)


def test_a_named_seed_and_a_self_check_make_no_marks_file(course):
    course.run("check", "class/ann")
    course.configure(seed=804613)
    assert "published" in course.run("class/ann")
    assert made(course) == {"reports"}


def test_gradescope_needs_the_courses_seed_and_the_kit_and_the_game_do_not(course):
    course.run("kit", "kit.zip")
    course.run("play", "--assignment", "cake", "--screenshot", "game.png")
    assert made(course) == {"kit.zip", "game.png"}
    assert "secret seed" in course.run("gradescope", "autograder.zip")
    seed = json.loads(course.read("tutor-marks.json"))["seed"]
    course.run("class/ann")
    assert seed == json.loads(course.read("tutor-marks.json"))["seed"] is not None


def test_tutors_are_told_when_one_seed_gave_them_other_cases(course, tmp_path):
    """The variable stands for anything that changes the draws, such as another Hypothesis."""
    course.write(
        "tiny/assignment.py",
        """import os
from harness import Assignment, Calls, CodePart

def cases(rng, size):
    yield (rng.randint(1, 99) + int(os.environ.get("SHIFT", 0)),)

PART = CodePart("a", "A", Calls("double.py", "double", cases), 6)
ASSIGNMENT = Assignment("tiny", "Tiny", [PART])
""",
    )
    same, other = (course.copy(tmp_path / name) for name in ("same", "other"))
    course.run("class/ann")
    for tutor in (same, other):
        tutor.write("tutor-marks.json", course.read("tutor-marks.json"))
    assert "differ" not in same.run("class/ann")
    said = run_grade("class/ann", cwd=other.home, env=os.environ | {"SHIFT": "1"}).stdout
    assert "These cases differ from those last used with tutor-marks.json" in said
    for tutor in (same, other):
        tutor.run("mark", "ann", "a", "1")
    assert "other cases" not in course.run("mark", "--combine", same.home / "tutor-marks.json")
    assert "other cases" in course.run("mark", "--combine", other.home / "tutor-marks.json")


def test_a_tutor_with_another_named_seed_is_found_out_when_marks_are_combined(course, tmp_path):
    other = course.copy(tmp_path / "other")
    for seed, tutor in enumerate((course, other)):
        tutor.configure(seed=seed)
        tutor.run("class/ann")
    other.run("mark", "ann", "a", "1")
    assert "another seed" in course.run("mark", "--combine", other.home / "tutor-marks.json")
