"""A hand-in is judged again when anything that its findings rest on has changed, and only then."""

import shutil

import pytest
from conftest import launch_grade
from courses import CONSTANT, DOUBLES, TINY, Course, TinyCourse


def mark_two(course, *options):
    for id in "s1", "s2":
        course.write(f"class/{id}/double.py", DOUBLES)
    course.run("class", *options)


@pytest.fixture
def course(tmp_path):
    course = TinyCourse(tmp_path)
    course.configure()
    mark_two(course)
    return course


def test_findings_are_reused_only_while_nothing_that_they_rest_on_changes(course):
    course.configure("rubric: {tiny: {b: {correct: 10}}}")
    assert "2 of them unchanged" in launch_grade("class", cwd=course.home).stdout  # a new hash seed
    assert course.marks("b")["s1"] == 10
    course.write("class/s2/double.py", CONSTANT)
    assert "1 of them unchanged" in course.run("class")
    assert course.results["s2"]["verdict"] == "wrong-answer"
    course.configure(seed=5)
    assert "unchanged" not in course.run("class")
    course.write("reports/records/s1.json", "{")
    shutil.rmtree(course.home / "class/s2")
    assert "unchanged" not in course.run("class")
    assert list(course.files("reports/students")) == ["reports/students/s1.html"]


def test_an_assignments_data_counts_as_a_change_and_the_tutors_files_do_not(tmp_path):
    own = Course(shutil.copytree(TINY, tmp_path / "own"))
    own.configure()
    mark_two(own, "--assignment", ".")
    own.configure("rubric: {tiny: {a: 3}}")
    own.run("mark", "s1", "d", "1")
    own.write("class/s2/answers.txt", "(c) O(n^2)")
    assert "1 of them unchanged" in own.run("class", "--assignment", ".")
    own.write("data/cases.txt", "5 6 7")
    assert "unchanged" not in own.run("class", "--assignment", ".")


def test_a_changed_assignment_is_marked_afresh(course):
    course.write("tiny/assignment.py", course.read("tiny/assignment.py") + "# changed\n")
    assert "unchanged" not in course.run("class")
