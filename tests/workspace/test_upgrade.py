"""A course that a released version marked opens with every mark and comment."""

import html
import json
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest
from conftest import GRADE, SAMPLES, reviewing
from courses import Course, worksheet

from harness.marking.rubric import mark_code
from harness.model.folder import find_folder, load_assignment
from harness.model.records import Cause, Findings

MARKS = {
    ("ann", "a"): (2, ""),
    ("ann", "c"): (1, "Très clair"),
    ("ann", "d"): (1.5, "Which first piece?"),
    ("bob", "b"): (3.5, "On appeal"),
    ("cyd", "b"): (0.5, "Only the starter"),
    ("dee", "a"): (0, "Nothing handed in"),
    ("eve", "b"): (5, "Remove input()"),
}
EARLIER = "For the first version"  # eve's (d), from before she handed in again


@pytest.fixture
def course(tmp_path):
    return Course(SAMPLES / "version-0.1").copy(tmp_path / "course")


def tutors_marks(course):
    return {
        (id, label): (part["mark"], part["comment"])
        for id, row in course.results.items()
        for label, part in row["parts"].items()
        if part["by_tutor"]
    }


@pytest.mark.parametrize("words", ["mark --clear bob a", "export moodle sheet.csv", "class"])
def test_whatever_command_comes_first_keeps_every_mark(course, words):
    course.run(*words.split())
    assert tutors_marks(course) == MARKS
    for (id, _), (_, comment) in MARKS.items():
        assert comment in course.read(f"reports/students/{id}.html")
    assert "Another gave: 2 Second opinion" in course.results["bob"]["parts"]["b"]["flag"]
    assert course.results["ann"]["total"] == 10.5
    assert EARLIER not in course.shown()
    course.run("mark", "--restore", "eve", "d")
    assert tutors_marks(course) == MARKS | {("eve", "d"): (1, EARLIER)}


def test_the_findings_are_kept_with_no_hand_in_to_run_again(course):
    before = course.results
    (course.home / "class").rename(course.home / "gone")
    said = course.run("mark", "--clear", "bob", "a")
    for field in "verdict", "growth", "diagnosis", "moves_judged":
        assert [row[field] for row in course.results.values()] == [
            r[field] for r in before.values()
        ]
    for id, row in course.results.items():
        assert row["parts"]["b"]["suggested"] == before[id]["parts"]["b"]["suggested"]
    assert course.results["bob"]["failure"]["case"] == before["bob"]["failure"]["case"]
    assert course.results["eve"]["meant"]["verdict"] == "optimal"
    assert "Run `grade export moodle SHEET` again" in said
    assert not course.files("reports/export")


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("nim", "takes-too-many"),
        *(("fusc", each) for each in ("base-case", "starts-at-one", "tiny-counts", "wrong-length")),
    ],
)
def test_a_stored_cause_that_is_no_longer_named_keeps_its_mark(name, label):
    [part] = load_assignment(find_folder(name, Path())).code_parts
    findings = Findings("wrong-answer", "", cause=Cause(label, "A slip", "", ""))
    assert mark_code(part, findings).mark == 3


def test_the_review_shows_every_comment(course):
    command = [GRADE, "review", "--no-browser"]
    with subprocess.Popen(command, cwd=course.home, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            opener = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            opener.open(url, timeout=30).close()
            with opener.open(url.replace("/?", "/class?"), timeout=30) as response:
                sent = json.dumps(json.load(response), ensure_ascii=False)
        finally:
            server.terminate()
    for comment in [EARLIER, "Second opinion", *(comment for _, comment in MARKS.values())]:
        assert comment in sent


def test_an_old_mark_goes_into_the_history_and_undo_brings_it_back(course):
    (id, part), (value, comment) = next(iter(MARKS.items()))
    course.run("mark", id, part, "0", "--comment", "On appeal", "--tutor", "Second")
    first, second = course.run("mark", "--history", id, part).splitlines()[:2]
    assert re.match(rf"Before times and names were kept: {value:g}/", first)
    assert "Second: 0/" in second
    course.run("mark", "--undo", "--tutor", "Second")
    marked = course.results[id]["parts"][part]
    assert (marked["mark"], marked["comment"]) == (value, comment)


def test_an_upgrade_that_is_killed_is_finished_by_the_next_command(course):
    for _ in range(4):
        assert course.killed(3, "mark", "--clear", "bob", "a")
    course.run("mark", "--clear", "bob", "a")
    assert tutors_marks(course) == MARKS


def test_a_missing_marks_file_is_noticed(course):
    (course.home / "tutor-marks.json").unlink()
    for words in "mark ann a 1", "class":
        assert "which is missing" in course.refused(*words.split())
    assert tutors_marks(course).keys() >= MARKS.keys()


def test_another_tutors_old_file_can_be_combined(course, tmp_path):
    ours = Course(tmp_path / "ours")
    ours.configure("rubric: {cake: {d: 2}}")
    ours.run(course.home / "class/ann")
    ours.run("mark", "--combine", course.home / "tutor-marks.json")
    assert ours.totals() == {"ann": 10.5}


def copy_of_0_2(name, tmp_path):
    return Course(SAMPLES / "version-0.2" / name).copy(tmp_path / "course")


def standing(course):
    fields = "mark", "suggested", "by_tutor", "comment", "flag"
    return {
        id: (row["total"], row["penalty"], [[p[f] for f in fields] for p in row["parts"].values()])
        for id, row in course.results.items()
    }


def findings(course):
    fields = "verdict", "diagnosis", "failure", "adversary", "mend"
    return {
        id: (
            row["meant"] and (row["meant"]["change"], row["meant"]["verdict"]),
            [[part.get(field) for field in fields] for part in row["parts"].values()],
        )
        for id, row in course.results.items()
    }


def words_on(course, id):
    page = re.sub(
        r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", course.read(f"reports/students/{id}.html")
    )
    return " ".join(html.unescape(page).split())


RETOLD = {  # from the pages that 0.2 wrote
    "cake": {
        "2": [
            "At move 2, your code faces the row 6 5 6 7 6",
            "It played the right end (piece 4, 6 thick), which guarantees 17 units",
            "Better the left end (piece 0, 6 thick), which guarantees 18 units",
            "Move 6 of 6",
            "cake.Cake([6, 5, 6, 7, 6, 5])",
            "Against the adversary",
        ],
        "3": ["Best here piece 0 (5 thick)", "line 23, in pick", "IndexError here"],
        "4": ["It returned 5", "returned 5, which is not legal"],
        "5": ["line 27, in <module>", "Left out what runs on import", "116 units"],
    },
    "week": {
        "bob": [
            "The call double(3) ✗ Your code returned 9 ✓ The right answer 6",
            "Call 4 tally.total() ✗ Your code returned 3 ✓ The right answer 5",
            "3 tally.add(3) None",
            "The first test that fails hidden test 2 of 2",
            "The input up ✗ Your code printed Up ✓ The right answer UP",
            "print(double(3))",
        ],
    },
}


@pytest.mark.parametrize("name", RETOLD)
def test_a_class_from_0_2_keeps_its_marks_and_retells_each_failure(name, tmp_path):
    course = copy_of_0_2(name, tmp_path)
    before = standing(course), findings(course)
    if name == "week":  # bob's fourth part is an attempt, so 0 is no longer suggested for it
        assert before[0]["bob"][2][3][:2] == [0, 0]
        before[0]["bob"][2][3][1] = None
    shutil.rmtree(course.home / "class")
    shutil.rmtree(course.home / "reports/students")
    assert "Marks changed" not in course.run("mark", "--restore-unchanged")
    assert (standing(course), findings(course)) == before
    assert json.loads(course.read("reports/run.json"))["format"] == 3
    for id, phrases in RETOLD[name].items():
        page = words_on(course, id)
        assert [phrase for phrase in phrases if phrase not in page] == []


def test_a_killed_upgrade_from_0_2_keeps_the_export_the_times_and_the_earlier_mark(tmp_path):
    course = copy_of_0_2("cake", tmp_path)
    before, sheet = standing(course), course.rows("reports/export/moodle.csv")
    for step in 3, 7, 2:
        assert course.killed(step, "mark", "--restore-unchanged")
    course.run("mark", "--restore-unchanged")
    assert standing(course) == before
    assert course.rows("reports/export/moodle.csv") == sheet
    assert "Filled 5 of 6" in course.run("export", "moodle", "sheet.csv")
    course.run("mark", "--restore", 5, "d")
    assert tutors_marks(course)["5", "d"] == (1, EARLIER)


def test_marks_from_0_2_outlast_a_re_mark_and_then_belong_to_their_questions(tmp_path):
    course = copy_of_0_2("week", tmp_path)
    before = tutors_marks(course)
    (course.home / "class/ann").rename(course.home / "aside")
    course.run("class")
    assert tutors_marks(course) == {key: before[key] for key in before if key[0] == "bob"}
    course.write("week/assignment.py", course.read("week/assignment.py").replace("Why", "Reasons"))
    assert "mark it again" in course.run("mark", "--clear", "bob", "b")
    assert course.marks("e") == {"bob": None}


def test_file_names_that_were_swapped_after_0_2_marked_them_are_noticed(tmp_path):
    course = copy_of_0_2("week", tmp_path)
    one, other = "class/bob/double.py", "class/bob/sign.py"
    texts = course.read(one), course.read(other)
    course.write(one, texts[1])
    course.write(other, texts[0])
    assert "files have swapped names since" in course.run("class/bob")
    assert tutors_marks(course).keys() == {("ann", "e")}


def test_the_reports_of_an_assignment_that_now_stops_still_open_review_and_export(tmp_path):
    course = copy_of_0_2("week", tmp_path)
    model = "def double(n):\n    if n < 0:{}\n        raise ValueError\n    return n + n\n"
    course.write("week/double.py", model.format(""))
    before = standing(course)
    assert "double.py, line 3: no case of (a) runs" in course.refused("class")
    with reviewing(cwd=course.home) as server, urllib.request.urlopen(server.url) as page:
        assert page.status == 200
    for label in "abcde":
        course.run("mark", "bob", label, 1)
    course.write("sheet.csv", worksheet({(1, "ann"): "-", (2, "bob"): "-"}))
    course.run("export", "moodle", "sheet.csv")
    assert course.rows("reports/export/moodle.csv")[1]["Grade"] == "2.78"  # 5 of 18
    assert standing(course)["ann"] == before["ann"]
    course.write("week/double.py", model.format("  # pragma: no cover"))
    course.run("class")
    assert course.results["bob"]["total"] == 5
