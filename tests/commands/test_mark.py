"""`grade mark`, whose work a mark belongs to, and what a re-mark tells."""

import shutil

import downloads
import pytest
from conftest import run_grade
from courses import CONSTANT, DOUBLES, NEGATES, TINY, Course, TinyCourse

CLASS = {"ann": DOUBLES, "bob": NEGATES, "dee": CONSTANT, "eve": CONSTANT}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course = TinyCourse(tmp_path_factory.mktemp("course"))
    course.configure()
    for id, code in CLASS.items():
        course.write(f"class/{id}/double.py", code)
        course.write(f"class/{id}/answers.txt", f"(d) The thoughts of {id}.")
    course.run("class")
    return course


@pytest.fixture
def course(marked, tmp_path):
    return marked.copy(tmp_path / "course")


def test_marking_and_clearing(course):
    course.run("mark", "ANN", "(B)", "4,5", "--comment", "Hard to read")
    course.run("mark", "ann", "b", "5")
    assert course.marks("b")["ann"] == 5
    assert "Hard to read" in course.read("reports/students/ann.html")
    assert "Marks changed" not in course.run("mark", "--clear", "ann", "b")
    assert course.marks("b")["ann"] == 6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ann d nan", "from 0 to 1"),
        ("ann d -1", "from 0 to 1"),
        ("ann d 1.5", "from 0 to 1"),
        ("ann b 1,000", "from 0 to 6"),
        ("anne d 1", "Did you mean ann"),
        ("ann e 1", "a, b, c, d"),
        ("ann d", "ID PART VALUE"),
        ("--accept-suggested ann", "ID PART VALUE"),
        ("--restore ann d", "no earlier mark"),
        ("--cause lazy b 1", "The causes in this class"),
        ("--combine missing.json", "missing.json"),
        ("--combine reports/results.json", "not a file of tutor's marks"),
    ],
)
def test_a_mistake_is_named_and_saves_nothing(marked, words, cause):
    assert cause in marked.refused("mark", *words.split())
    assert not (marked.home / "tutor-marks.json").exists()


def test_accepting_suggestions_spares_tutors_marks(course):
    course.run("mark", "bob", "a", "1")
    course.run("mark", "--accept-suggested")
    assert course.marks("a") == {"ann": 0, "bob": 1, "dee": 0, "eve": 0}


def test_marking_by_cause(course):
    course.run("mark", "eve", "b", "2")
    assert "Left eve" in course.run("mark", "--cause", "constant", "b", "1", "--comment", "Plan")
    assert course.marks("b") == {"ann": 6, "bob": 3, "dee": 1, "eve": 2}
    assert "Plan" in course.read("reports/students/dee.html")
    course.run("mark", "--cause", "constant", "b", "1", "--replace")
    assert course.marks("b")["eve"] == 1


def test_two_tutors_combine_and_settle_a_disagreement(course, tmp_path):
    other = course.copy(tmp_path / "other")
    other.run("mark", "ann", "d", "0")
    other.run("mark", "bob", "d", "1")
    course.run("mark", "ann", "d", "1")
    done = run_grade("mark", "--combine", other.home / "tutor-marks.json", cwd=course.home)
    assert (done.returncode, "disagree on ann (d)" in done.stdout) == (1, True)
    assert course.marks("d") == {"ann": 1, "bob": 1, "dee": None, "eve": None}
    assert "Another gave: 0" in course.results["ann"]["parts"]["d"]["flag"]
    course.run("mark", "ann", "d", "1")
    assert not course.results["ann"]["parts"]["d"]["flag"]


def test_one_students_mark_does_not_reach_the_next_with_the_same_file_name(course):
    def hand_in(code):
        downloads.write_zip(course.home / "submission.zip", {"double.py": code})
        return course.run("submission.zip")

    hand_in(DOUBLES)
    course.run("mark", "submission", "b", "5", "--comment", "Get well soon")
    assert "1 earlier mark, for submission (b)" in hand_in(CLASS["bob"])
    assert course.marks("b") == {"submission": 3}
    assert "Get well soon" not in course.shown()
    hand_in(DOUBLES)
    assert course.marks("b") == {"submission": 5}


def test_an_earlier_mark_is_restored_for_a_resubmission(course):
    course.run("mark", "ann", "d", "0.5", "--comment", "Which number?")
    course.write("class/ann/answers.txt", "(d) Second thoughts.")
    assert "The hand-in has changed. The tutor's mark no longer counts." in course.run("class")
    assert course.marks("d")["ann"] is None
    assert "Which number?" not in course.shown()
    course.run("mark", "--restore", "ann", "d")
    assert course.marks("d")["ann"] == 0.5
    assert "Which number?" in course.read("reports/students/ann.html")


def test_naming_a_cohort_sets_marks_aside_until_they_are_restored(course):
    for id in "ann", "bob":
        course.run("mark", id, "d", "1")
    course.configure("cohort: 2027")
    course.write("class/bob/answers.txt", "(d) Another Bob.")
    assert "(d) 1 -> waiting. The cohort has changed." in course.run("class")
    assert "restored: 1." in course.run("mark", "--restore-unchanged")
    assert course.marks("d") == {"ann": 1, "bob": None, "dee": None, "eve": None}


def test_a_mark_on_no_work_stays_with_its_class_and_reports_folder(course):
    for year in "2026", "2027":
        shutil.copytree(TINY / "public/starter", course.home / year / "s1")
        (course.home / year / "s2").mkdir()
    course.run("2026")
    for id in "s1", "s2":
        course.run("mark", id, "d", "1")
    course.run("2027")
    assert course.marks("d") == {"s1": None, "s2": None}
    course.run("2026")
    assert course.marks("d") == {"s1": 1, "s2": 1}
    assert "2 earlier marks" in course.run("2026", "--reports", "again")


def test_a_mark_on_code_is_flagged_once_the_verdict_changes(course):
    wrong_for_want_of_memory = f"""{DOUBLES}
try:
    bytearray(300 * 2**20)
except MemoryError:
    exec({CONSTANT!r})
"""
    course.write("class/ann/double.py", wrong_for_want_of_memory)
    course.configure("limits: {memory_mb: 200}")
    course.run("class/ann")
    course.run("mark", "ann", "b", "4")
    assert not course.results["ann"]["parts"]["b"]["flag"]
    course.configure("limits: {memory_mb: 1000}")
    assert "need another look: 1" in course.run("class/ann")
    part = course.results["ann"]["parts"]["b"]
    assert (part["mark"], "is now correct" in part["flag"]) == (4, True)
    course.run("mark", "ann", "b", "4")
    assert not course.results["ann"]["parts"]["b"]["flag"]


def test_a_re_mark_says_what_moved_with_the_exported_and_the_fallen_first(course):
    for part in "acd":
        course.run("mark", "eve", part, "1")
    course.write("sheet.csv", "Student,ID,Section,Doubling (1)\nPoints Possible,,,10\neve,5,A,\n")
    course.run("export", "canvas", "sheet.csv")
    course.configure("rubric: {tiny: {b: {causes: {constant: 15%, wrong-sign: 35%}}}}")
    course.write("class/dee/double.py", DOUBLES)
    lines = [" ".join(line.split()) for line in course.run("class").splitlines()]
    start = lines.index("Marks changed for 3 students:")
    assert lines[start + 1 : start + 4] == [
        "eve, already exported: (b) 0 -> 0.9, total 3 -> 3.9. The rubric has changed.",
        "FELL bob: (b) 3 -> 2.1. The rubric has changed.",
        "dee: (b) 0 -> 6. The hand-in has changed.",
    ]
    course.run("mark", "ann", "d", "1")
    assert "The rubric has changed." in course.read("reports/index.html")
    assert "Marks changed" not in course.run("class")
    assert "The rubric has changed." not in course.read("reports/index.html")


def test_each_code_part_has_its_own_rubric_summary_and_marks(tmp_path):
    course = Course(tmp_path)
    course.configure("assignment: week\nrubric: {week: {a: {correct: 5}, b: {correct: 7}}}")
    course.write(
        "week/assignment.py",
        "from harness import Assignment, Calls, CodePart\n"
        "CASES = [(n,) for n in range(1, 9)]\n"
        'ASSIGNMENT = Assignment("week", "Week", [\n'
        '    CodePart("a", "Doubling", Calls("one.py", "double", CASES), correct=1),\n'
        '    CodePart("b", "Squaring", Calls("two.py", "square", CASES), correct=1),\n'
        "])\n",
    )
    course.write("week/public/assignment.md", "Write one.py and two.py.")
    for file, name, body in ("one.py", "double", "n + n"), ("two.py", "square", "n * n"):
        course.write(f"week/public/starter/{file}", f"def {name}(n):\n    pass\n")
        for folder in "week", "class/s1", "class/s2":
            course.write(f"{folder}/{file}", f"def {name}(n):\n    return {body}\n")
    (tmp_path / "class/s2/two.py").unlink()
    first, second = course.run("class").split("(b) Squaring\n")
    assert first.endswith("(a) Doubling\n     2  correct\n")
    assert "(b) waits for s2" in second
    course.run("mark", "s2", "b", "1")
    assert course.totals() == {"s1": 12, "s2": 6}
