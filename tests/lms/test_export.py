"""Each LMS from its download to its filled sheet, through the real commands."""

import csv
import re
import zipfile
from datetime import datetime

import downloads
import pytest
from courses import CONSTANT, DOUBLES, TinyCourse
from downloads import Student

LATE_POLICY = "late:\n  due: 2025-10-10 17:00\n  per_day: 10%\n"
ON_TIME, LATE = "Friday, 10 October 2025, 10:22 AM", "Sunday, 12 October 2025, 9:00 AM"
COMMENT = "=Clear <b>proof</b>"


def hand_in(name, number, code, **more):
    return Student(name, number, {"double.py": code}, f"u{number}", **more)


# Zoë is two days late, Ravi is left unfinished, and Ida is not in the sheet.
CLASS = [
    hand_in("Zoë Quill", 101, DOUBLES, time=datetime(2025, 10, 12, 9), late=True),
    hand_in("Ravi Moss", 102, CONSTANT),
    hand_in("Ida Fen", 103, CONSTANT),
]
MOODLE = f"""\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),\
Last modified (grade),Feedback comments
Participant 101,Zoë Quill,Submitted,,50.00,"{LATE}",-,
Participant 102,Ravi Moss,Submitted,,50.00,"{ON_TIME}",-,See me.
Participant 104,Otto\x1b[2J Vale,No submission,,50.00,-,-,
"""
CANVAS = """\
Student,ID,Section,Essay (7),Doubling (8)
    Points Possible,,,5.00,50.00
"Quill, Zoë",101,A,4.00,
"Moss, Ravi",102,A,3.00,
"Vale, Otto",104,A,,
"""
BLACKBOARD = """\
Last Name,First Name,Username,Week 4 [Total Pts: 50 Score] |123456,Feedback to Learner
Quill,Zoë,u101,Needs Grading,
Moss,Ravi,u102,Needs Grading,
Vale,Otto,u104,,
"""
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,Week 4 Points Grade <Numeric MaxPoints:50>,End-of-Line Indicator
#102,Quill,Zoë,,#
#101,Moss,Ravi,,#
#103,Vale,Otto,,#
"""


@pytest.fixture
def succeed(grade):
    def run(*args):
        done = grade(*args)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("lms", "sheet", "id", "row", "column", "expected"),
    [
        ("moodle", MOODLE, "101", 1, 3, "32.5"),
        ("canvas", CANVAS, "101", 2, 4, "42.5"),  # Canvas gives no time, so there is no penalty
        ("blackboard", BLACKBOARD, "u101", 1, 3, "32.5"),
        ("brightspace", BRIGHTSPACE, "101", 1, 3, "32.5"),
    ],
    ids=["moodle", "canvas", "blackboard", "brightspace"],
)
def test_from_download_to_filled_sheet(tmp_path, succeed, lms, sheet, id, row, column, expected):
    downloads.write_zip(tmp_path / "download.zip", getattr(downloads, lms)(CLASS))
    TinyCourse(tmp_path).configure(LATE_POLICY)
    (tmp_path / "sheet.csv").write_text(sheet, encoding="utf-8-sig")
    succeed("download.zip")
    succeed("mark", id, "a", "1.5", "--comment", COMMENT)
    succeed("mark", id, "c", "1")
    succeed("mark", id, "d", "0")

    said = succeed("export", lms, "sheet.csv")

    before, after = cells(tmp_path / "sheet.csv"), cells(tmp_path / f"reports/export/{lms}.csv")
    before[row][column] = expected
    if lms in ("moodle", "blackboard"):
        comment = before[row][-1] = after[row][-1]
        assert "(a) 1.5/2. =Clear &lt;b&gt;proof&lt;/b&gt;<br>(b) 6/6." in comment
        assert "2 days late" in comment
        assert comment.endswith("Scaled from 6.5/10.<br>Total: 32.5 out of 50.")
    assert after == before
    assert (tmp_path / "sheet.csv").read_text(encoding="utf-8-sig") == sheet

    summary, *lists = said.lower().split("\n\n")
    assert summary.startswith("filled 1 of 3 rows")
    for heading, name in [("unfinished", "ravi"), ("not in the sheet", "ida"), ("no hand", "otto")]:
        assert [name in text for text in lists if heading in text] == [True]
    assert ("NOT penalised" in said) == (lms == "canvas")
    assert "\x1b" not in said

    if lms == "moodle":
        with zipfile.ZipFile(tmp_path / "reports/export/moodle-feedback.zip") as archive:
            assert archive.namelist() == ["Zoë Quill_101_assignsubmission_file_feedback.html"]
            page = archive.read(archive.namelist()[0]).decode()
        assert all(words in page for words in ("2 days late", "6.5", "Clear &lt;b&gt;proof"))
        assert "Ravi" not in page
    else:
        only_named_columns_lose_their_grades(TinyCourse(tmp_path), lms, expected)


def only_named_columns_lose_their_grades(course, lms, mark):
    """It carries on from a first export."""
    exported = f"reports/export/{lms}.csv"
    uploaded = course.read(exported).replace("Essay (7)", "Notes")  # which leaves one column

    def download(title):
        return course.write(
            "next.csv", re.sub("Week 4|Doubling", title, uploaded.replace(mark, "9"))
        )

    course.write("next.csv", uploaded.replace(mark, "9"))
    assert f"9 becomes {mark}" in course.run("export", lms, "next.csv")
    before = course.files("reports/export")
    for title in "Week 3", "Doubling quiz":
        assert f"add --column '{title}'." in course.refused("export", lms, download(title))
    assert course.files("reports/export") == before
    for title, *option in ["Week 3", "--column", "week 3"], ["Week 3"], ["Lab 2: Doubling"]:
        assert f"9 becomes {mark}" in course.run("export", lms, download(title), *option)


def test_a_moodle_groups_mark_goes_to_each_member_and_one_page_to_the_group(
    tmp_path, succeed, grade
):
    groups = [hand_in("Team 1", 3, CONSTANT), hand_in("Team 2", 1, CONSTANT)]
    default = {"Default group_assignsubmission_file/double.py": CONSTANT}
    downloads.write_zip(tmp_path / "download.zip", downloads.moodle(groups) | default)
    (tmp_path / "sheet.csv").write_text(
        "Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade)\n"
        "Participant 1,Ida_Fen,Team 1,,10,-\n"
        "Participant 2,../Otto,Team 1,,10,-\n"
        "Participant 3,Ravi Moss,Team 2,,10,-\n"
        "Participant 4,Zoë Quill,Default group,,10,-\n"
    )
    TinyCourse(tmp_path).configure()
    succeed("download.zip")
    for part in "acd":
        succeed("mark", "group-3", part, "1")
        succeed("mark", "group-default", part, "0")

    wrong = grade("export", "canvas", "sheet.csv")
    assert wrong.returncode == 2
    assert "sheet.csv is not a Canvas gradebook export" in wrong.stderr
    assert not (tmp_path / "reports/export").exists()

    said = succeed("export", "moodle", "sheet.csv")
    grades = [row[3] for row in cells(tmp_path / "reports/export/moodle.csv")[1:]]
    assert grades == ["3", "3", "", "0"]
    with zipfile.ZipFile(tmp_path / "reports/export/moodle-feedback.zip") as archive:
        assert archive.namelist() == ["Team 1_3_assignsubmission_file_feedback.html"]
    assert "Upload the worksheet first" in said
    assert "no number for the group: 1\n  4 (Zoë Quill)" in said
