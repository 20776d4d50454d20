"""What becomes of marks and exports when the assignment, the config or a folder is changed."""

import shutil
from argparse import Namespace

import pytest
from conftest import run_grade
from courses import Course, worksheet

from harness.model.errors import UserError
from harness.review.marks import Marks

ASSIGNMENT = """
import json
from pathlib import Path

from harness import Assignment, Calls, CodePart, WrittenPart

from .more import EXTRA

HERE = Path(__file__).parent
CASES = [(n,) for file in sorted(HERE.glob("*.in")) for n in json.loads(file.read_text())]
ASSIGNMENT = Assignment("week1", "Week", [
    CodePart("a", "Doubling", Calls("double.py", "double", CASES + EXTRA), correct=4),
    WrittenPart("b", "Why", 2),
    WrittenPart("c", "Cost", 2),
])
"""
CONFIG = "assignment: week\nseed: 5\n"
RIGHT = "def double(n):\n    return n + n\n"
ANN, BOB = "class/Ann Lee_1_assignsubmission_file", "class/Bob Ray_2_assignsubmission_file"
GIVEN = {"a": (3, "Untidy"), "b": (2, "Clear"), "c": (0, "Not linear")}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    files = {
        "config.yaml": CONFIG,
        "sheet.csv": worksheet({(1, "Ann Lee"): "-", (2, "Bob Ray"): "-"}),
        "week/assignment.py": ASSIGNMENT,
        "week/more.py": "EXTRA = [(8,)]",
        "week/small.in": "[1, 2, 3, 5]",
        "week/double.py": RIGHT,
        "week/notes.txt": "Ask Sam.",
        "week/public/assignment.md": "Write double.py.",
        f"{ANN}/double.py": RIGHT,
        f"{ANN}/old.py": "def double(n):\n    return 2 * n\n",
        f"{ANN}/answers.txt": "(b) It adds.\n(c) Linear.",
        f"{BOB}/double.py": "def double(n):\n    total = n + n\n    print(total)\n",
    }
    for name, text in files.items():
        course.write(name, text)
    course.run("class")
    for part, (value, comment) in GIVEN.items():
        course.run("mark", 1, part, value, "--comment", comment)
    course.run("export", "moodle", "sheet.csv")
    return course


@pytest.fixture
def course(marked, tmp_path):
    return marked.copy(tmp_path / "course")


def edit(course, name, *pairs):
    text = course.read(name)
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    course.write(name, text)
    for cache in course.home.glob("week/__pycache__"):  # it goes by whole seconds and the size
        shutil.rmtree(cache)


def anns_marks(course):
    parts = course.results["1"]["parts"].items()
    return {label: (part["mark"], part["comment"]) for label, part in parts if part["by_tutor"]}


def test_a_renamed_assignment_offers_its_marks_again(course):
    edit(course, "week/assignment.py", ('"week1"', '"week01"'))
    (course.home / "week").rename(course.home / "week01")
    edit(course, "config.yaml", ("week", "week01"))
    said = course.run("class")
    assert "3 earlier marks" in said
    assert "1 (b): It was given for (b) “Why” when the assignment was named week1." in said
    assert "The assignment's name has changed" in said
    assert "already exported" in said
    assert anns_marks(course) == {}
    course.run("mark", "--restore", 1, "b")
    assert "restored: 2." in course.run("mark", "--restore-unchanged")
    assert anns_marks(course) == GIVEN
    assert course.totals()["1"] == 5


def test_swapped_parts_offer_each_mark_on_its_own_question(course):
    edit(course, "week/assignment.py", ('"b", "Why"', '"b", "Cost"'), ('"c", "Cost"', '"c", "Why"'))
    said = course.run("class")
    assert "1 (c): It was given for (b) “Why”, and the parts have changed since." in said
    assert "The part's title has changed. The tutor's mark no longer counts." in said
    assert anns_marks(course) == {"a": GIVEN["a"]}
    course.run("mark", "--restore-unchanged")
    assert anns_marks(course) == GIVEN | {"b": GIVEN["c"], "c": GIVEN["b"]}


def test_marks_can_be_moved_to_parts_with_a_new_label_and_title(course):
    edit(course, "week/assignment.py", ('"b", "Why"', '"x", "How"'), ('"c", "Cost"', '"y", "Time"'))
    said = course.run("class")
    assert "has gone: (b) Why, for 1." in said
    assert "has gone: (c) Cost, for 1." in said
    assert "has gone: (b) Why" in course.run("export", "moodle", "sheet.csv")
    assert "one marked part that has gone" in course.refused("mark", "--move", "a", "x")
    assert "moved to (x): 1." in course.run("mark", "--move", "b", "x")
    assert "Not counted" not in course.run("mark", "--move", "Cost", "y")
    assert anns_marks(course) == {"a": GIVEN["a"], "x": GIVEN["b"], "y": GIVEN["c"]}


def test_accepting_suggestions_does_not_bury_an_earlier_mark(course):
    course.run("mark", 2, "b", 1)
    edit(course, "week/assignment.py", ('"week1"', '"week01"'))
    course.run("class")
    assert course.results["2"]["parts"]["b"]["suggested"] == 0
    assert "2 (b): It was given" in course.run("mark", "--accept-suggested")
    course.run("mark", "--restore-unchanged")
    assert (course.marks("b")["2"], course.marks("c")["2"]) == (1, 0)


def test_swapped_file_names_are_other_work_and_new_names_are_not(course):
    def rename(*pairs):
        for old, new in pairs:
            (course.home / ANN / old).rename(course.home / ANN / new)
        return course.run(ANN)

    swap = ("double.py", "spare"), ("old.py", "double.py"), ("spare", "old.py")
    assert "files have swapped names since" in rename(*swap)
    assert "restored: 0." in course.run("mark", "--restore-unchanged")
    course.run("mark", "--restore", 1, "b")
    assert anns_marks(course) == {"b": GIVEN["b"]}
    said = rename(*swap, ("double.py", "double-1.py"), ("answers.txt", "answers-1.txt"))
    assert ("Not counted" in said, anns_marks(course)) == (False, GIVEN)


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("week/double.py", "def double(n):\n    return 3 * n\n", "double.py"),
        ("week/more.py", "EXTRA = []", "more.py"),
        ("week/large.in", "[100]", "large.in"),
        ("week/public/starter/double.py", "", "public/starter/double.py"),
        ("config.yaml", CONFIG + "limits: {seconds: 5}", "the config's"),
    ],
)
def test_no_export_is_made_from_findings_that_are_out_of_date(course, name, text, named):
    course.write(name, text)
    said = course.refused("export", "moodle", "sheet.csv")
    assert f"Changed since the class was marked: {named}" in said


@pytest.mark.parametrize(
    "path",
    [
        '"set" + str(1) + ".dat"',
        '"set%d.dat" % 1',
        '"set{}.dat".format(1)',
        '"set" + "1.DAT".lower()',
        'str(HERE) + "/set1.dat"',
    ],
)
def test_a_data_file_counts_however_its_path_is_built(course, path):
    course.write("week/set1.dat", "8")
    reading = f"EXTRA = [(int((HERE / ({path})).read_text()),)]\nASSIGNMENT = "
    edit(course, "week/assignment.py", ("ASSIGNMENT = ", reading))
    course.run("class")
    course.write("week/set1.dat", "9")
    assert "marked: set1.dat." in course.refused("export", "moodle", "sheet.csv")


def test_the_whole_class_must_be_marked_again_before_an_export(course):
    course.write("week/more.py", "EXTRA = [(9,), (10,)]")
    course.run(ANN)
    assert "mark it again" in course.refused("export", "moodle", "sheet.csv")
    course.run("class")
    assert "Filled 1 of 2" in course.run("export", "moodle", "sheet.csv")


def test_comments_points_and_a_tutors_own_files_hold_up_nothing(course):
    course.write(
        "config.yaml", CONFIG + "# Agreed on Monday\nrubric: {week1: {a: {one_edit: 50%}}}"
    )
    for name in "notes.txt", "answers.md", "stats.py", "old/double.py":
        course.write(f"week/{name}", "The tutor's own.")
    assert "Filled 1 of 2" in course.run("export", "moodle", "sheet.csv")
    course.write("config.yaml", CONFIG + "rubric: {week1: {b: 3}}")
    course.run("export", "moodle", "sheet.csv")
    assert "now out of 3" in course.results["1"]["parts"]["b"]["flag"]
    assert anns_marks(course).keys() == {"a", "c"}


@pytest.mark.parametrize("words", ["class", "export moodle sheet.csv"])
def test_a_moved_reports_folder_says_so_and_goes_on(course, words):
    (course.home / "archive").mkdir()
    (course.home / "reports").rename(course.home / "archive/old")
    for place, reports in ("week", "../archive/old"), ("archive", "old"):
        said = course.refused("mark", 1, "b", 1, "--reports", reports, cwd=course.home / place)
        assert "seems to have been moved" in said
    done = run_grade(*words.split(), "--reports", "archive/old", cwd=course.home)
    assert (done.returncode, "archive/old has been moved" in done.stderr) == (0, True)
    assert "This replaces" not in done.stdout
    (course.home / "archive/old").rename(course.home / "reports")
    course.run("mark", 1, "c", 1)
    assert (course.home / "reports/export/moodle.csv").exists()
    assert course.totals()["1"] == 6


@pytest.mark.parametrize(
    "setting",
    [
        "rubric: {week1: {a: {causes: {returns-nothing: 0%}, correct: 0, partial: 0%}}}",
        "rubric: {week1: {a: {one_edit: 0%}}}\nmoves: 1000\nlimits: {seconds: 1}",
    ],
)
def test_a_mark_does_not_depend_on_an_earlier_config(marked, course, setting):
    shutil.rmtree(course.home / "reports")
    course.write("config.yaml", CONFIG + setting)
    course.run("class")
    course.write("config.yaml", CONFIG)
    course.run("class")
    assert course.results == marked.results


def test_a_review_left_open_does_not_put_the_old_parts_back(course):
    marks = Marks(Namespace(assignment=None, config=None, reports=course.home / "reports"), "me")
    edit(course, "week/assignment.py", ('"Why"', '"Reasons"'))
    course.run("class")
    with pytest.raises(UserError, match="run grade review again"), marks.current():
        marks.students()
    assert anns_marks(course).keys() == {"a", "c"}


def test_a_new_title_reaches_the_page_of_a_student_whose_marks_stay_the_same(course):
    edit(course, "week/assignment.py", ('"Why"', '"Reasons"'))
    course.run("class")
    assert "Reasons" in course.read("reports/students/2.html")
