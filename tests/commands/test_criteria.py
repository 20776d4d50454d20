"""Criteria and the history of marks, through `grade mark`."""

import io
import re
import zipfile

import pytest
from conftest import run_grade
from courses import CONSTANT, DOUBLES, TinyCourse, worksheet

CRITERIA = 'criteria={"Halves it": 1.5, "Says <why>": 0.5, "Says too much": -1}'


def change(course, old, new):
    text = course.read("tiny/assignment.py")
    assert old in text
    course.write("tiny/assignment.py", text.replace(old, new))


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course = TinyCourse(tmp_path_factory.mktemp("course"))
    course.configure()
    change(course, '"An example", 2)', f'"An example", 2, {CRITERIA})')
    for id, code in {"1": DOUBLES, "2": CONSTANT, "3": CONSTANT}.items():
        course.write(f"class/{id}/double.py", code)
        course.write(f"class/{id}/answers.txt", f"(a) The thoughts of {id}.")
    course.run("class")
    return course


@pytest.fixture
def course(marked, tmp_path):
    return marked.copy(tmp_path / "course")


def test_full_marks_can_be_given_for_points_that_do_not_round(course):
    change(course, '"Halving", 1)', '"Halving", 2 / 3, criteria={"All of it": 2 / 3})')
    course.run("mark", "1", "d", "--tick", "1")
    course.run("mark", "2", "d", "0.666667")
    assert "from 0 to 0.666667" in course.refused("mark", "3", "d", "0.7")
    assert course.marks("d") == {"1": 0.666667, "2": 0.666667, "3": None}


def test_ticks_give_the_mark_and_reach_the_page_and_the_export(course):
    course.run("mark", "1", "a", "--tick", "1", "--tick", "WHY", "--tutor", "Marker One")
    course.run("mark", "2", "a", "--tick", "too much")
    course.run("mark", "3", "a", "1", "--tick", "Halves it")
    assert course.marks("a") == {"1": 2, "2": 0, "3": 1}
    course.run("mark", "1", "a", "--untick", "1", "--tutor", "Marker Two")
    assert course.results["1"]["parts"]["a"]["criteria"] == [{"text": "Says <why>", "points": 0.5}]
    assert "1. Halves it (1.5), ticked for 1 student" in course.run("mark", "--criteria", "a")
    history = course.run("mark", "--history", "1", "a")
    assert re.findall(r"\d\d:\d\d, (.*?): (\S+),", history) == [
        ("Marker One", "2/2"),
        ("Marker Two", "0.5/2"),
    ]
    for part in "cd":
        course.run("mark", "1", part, "0")
    course.write("sheet.csv", worksheet({(1, "1"): "-"}))
    course.run("export", "moodle", "sheet.csv")
    assert course.totals()["1"] == 6.5
    for name in "students/1.html", "export/moodle.csv":
        assert "Says &lt;why&gt;" in course.read(f"reports/{name}")
        assert "Marker Two" not in course.read(f"reports/{name}")
    assert "Your tutor chose the mark" in course.read("reports/students/3.html")


def test_a_tutors_criterion_is_ticked_by_cause_and_undone_step_by_step(course):
    course.run("mark", "--add-criterion", "b", "Has the right shape", "1,5")
    course.run("mark", "--cause", "constant", "b", "--tick", "shape")
    assert course.marks("b") == {"1": 6, "2": 1.5, "3": 1.5}
    assert "no change that can be undone" in course.refused("mark", "--undo", "--tutor", "Other")
    course.run("mark", "--undo")
    assert course.marks("b") == {"1": 6, "2": 0, "3": 0}
    assert "adding the criterion" in course.run("mark", "--undo")
    assert "no criteria" in course.run("mark", "--criteria", "b")


def test_mistakes_with_criteria_are_named_and_change_nothing(course):
    course.run("mark", "2", "a", "1")
    before = course.read("tutor-marks.json")
    for words, cause in [
        (["1", "a", "--tick", "says"], "fits 2 of the criteria"),
        (["1", "a", "--tick", "4"], "fits none"),
        (["1", "a", "--untick", "1"], "give a mark"),
        (["--add-criterion", "a", "halves  IT", "1"], "already has"),
        (["--add-criterion", "a", "New", "3"], "from -2 to 2"),
        (["--add-criterion", "a", "New", "lots"], "from -2 to 2"),
        (["--add-criterion", "a", " ", "1"], "needs a sentence"),
        (["--clear", "1", "a", "--tick", "1"], "one of these forms"),
    ]:
        assert cause in course.refused("mark", *words)
    assert course.read("tutor-marks.json") == before
    change(course, '"Halves it": 1.5', '"Halves it": 3')
    assert "points from -2 to 2" in course.refused("class")


def test_the_authors_new_points_move_marks_and_new_words_lose_none(course):
    course.run("mark", "1", "a", "--tick", "1")
    course.run("mark", "2", "a", "--tick", "2")
    change(course, '"Halves it": 1.5, "Says <why>"', '"Halves it": 1, "Gives a reason"')
    assert "(a) 1.5 -> 1. A criterion's points have changed." in course.run("class")
    assert (course.marks("a")["1"], course.marks("a")["2"]) == (1, 0.5)
    assert "Says &lt;why&gt;" in course.read("reports/students/2.html")


def test_criteria_keep_their_share_of_a_part_that_the_config_changes(course):
    course.configure("rubric:\n  tiny:\n    a: 6\n")
    course.run("mark", "1", "a", "--tick", "1", "--tick", "2")
    assert course.marks("a")["1"] == 6


def test_ticks_criteria_and_history_outlast_a_new_title(course):
    for text in "Ticked", "Spare":
        course.run("mark", "--add-criterion", "a", text, "1")
    course.run("mark", "1", "a", "--tick", "Ticked", "--tutor", "First")
    change(course, '"An example"', '"Your example"')
    course.run("mark", "--restore-unchanged", "--tutor", "Second")
    assert course.results["1"]["parts"]["a"]["criteria"] == [{"text": "Ticked", "points": 1}]
    assert "Spare" in course.run("mark", "--criteria", "a")
    assert re.findall("First|Second", course.run("mark", "--history", "1", "a")) == [
        "First",
        "Second",
    ]


def test_combining_merges_criteria_and_histories(course, tmp_path):
    course.run("mark", "3", "a", "2")
    theirs = course.copy(tmp_path / "theirs")
    for tutor, id, own in (course, "1", "Ours"), (theirs, "2", "Theirs"):
        for text in "Both", own:
            tutor.run("mark", "--add-criterion", "a", text, "0.5")
        tutor.run("mark", id, "a", "0", "--tutor", own)
        tutor.run("mark", id, "a", "--tick", "Both", "--tick", own)
    course.run("mark", "3", "a", "1")  # on appeal, so their copy of the first mark is out of date
    for _ in range(2):
        course.run("mark", "--combine", theirs.home / "tutor-marks.json")
    assert course.marks("a") == {"1": 1, "2": 1, "3": 1}
    listed = re.findall(
        r"\d\. (\w+) \(0.5\), ticked for (\d)", course.run("mark", "--criteria", "a")
    )
    assert listed == [("Both", "2"), ("Ours", "1"), ("Theirs", "1")]
    assert "Theirs: 0/2" in course.run("mark", "--history", "2", "a")


def test_a_mark_that_its_tutor_withdrew_or_corrected_follows_when_combined(course, tmp_path):
    theirs = course.copy(tmp_path / "theirs")
    file = theirs.home / "tutor-marks.json"
    for id in "123":
        theirs.run("mark", id, "a", "2")
    course.run("mark", "3", "a", "0")
    assert run_grade("mark", "--combine", file, cwd=course.home).returncode == 1
    course.run("mark", "3", "a", "1")
    theirs.run("mark", "--clear", "1", "a")
    theirs.run("mark", "2", "a", "0.5")
    assert "2 (a): 0.5/2 (was 2/2)" in course.run("mark", "--combine", file)
    theirs.run("mark", "--combine", course.home / "tutor-marks.json")
    assert course.marks("a") == theirs.marks("a") == {"1": None, "2": 0.5, "3": 1}


def test_a_remark_does_not_zero_right_code_and_new_points_do_not_restate_a_mark(course):
    course.run("mark", "--add-criterion", "b", "Poor names", "-0.5")
    assert "stands at 6" in course.refused("mark", "1", "b", "--tick", "1")
    course.run("mark", "1", "a", "--tick", "2")
    course.configure("rubric:\n  tiny:\n    a: 4\n")
    course.run("mark", "1", "b", "5.5", "--tick", "1")
    assert course.results["1"]["parts"]["a"]["flag"].startswith("Marked 0.5 out of 2,")


def unzipped(data):
    if not data.startswith(b"PK"):
        yield data
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            yield from unzipped(archive.read(name))


def test_criteria_stay_out_of_the_kit(course):
    course.run("kit", "kit.zip")
    files = list(unzipped((course.home / "kit.zip").read_bytes()))
    assert any(b"An example" in data for data in files)
    assert not any(b"Halves it" in data for data in files)
