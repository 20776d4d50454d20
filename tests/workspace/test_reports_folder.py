"""`grade` owns its reports folder and nothing else, and all that is in it stays up to date."""

import shutil
import subprocess
from itertools import product

import pytest
from conftest import GRADE, TRUST, needs_posix
from courses import CONSTANT, DOUBLES, GREEDY, RIGHT, Course, TinyCourse, worksheet
from filelock import FileLock

ZOE, RAVI = "class/Zoë Quill_1_assignsubmission_file", "class/Ravi Moss_2_assignsubmission_file"
ON_TIME, LATE = "Friday, 23 October 2026, 4:00 PM", "Saturday, 24 October 2026, 9:00 AM"
SHEET = worksheet({(1, "Zoë Quill"): LATE, (2, "Ravi Moss"): ON_TIME})
POLICY = "late:\n  due: 2026-10-23 17:00\n  per_day: 10%\n"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """A Moodle class in which Zoë, who is a day late, has 10 and Ravi has 0."""
    course = TinyCourse(tmp_path_factory.mktemp("course"))
    course.configure()
    course.write(f"{ZOE}/double.py", DOUBLES)
    course.write(f"{ZOE}/answers.txt", "(d) Try each in turn.")
    course.write(f"{RAVI}/double.py", CONSTANT)
    course.write("sheet.csv", SHEET)
    course.run("class")
    for part, value in ("a", 2), ("c", 1), ("d", 1):
        course.run("mark", 1, part, value, "--comment", "Well argued")
        course.run("mark", 2, part, 0)
    return course


@pytest.fixture
def course(marked, tmp_path):
    return marked.copy(tmp_path / "course")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("originals --reports .", "overlap"),
        ("originals --reports originals", "overlap"),
        ("originals --reports originals/out", "overlap"),
        ("originals --reports originals/reports", "overlap"),
        ("originals --reports link", "overlap"),
        ("originals --reports notes", "holds other things (marks.csv)"),
        ("originals --reports notes/marks.csv", "is a file"),
        ("mark s1 a 1 --reports notes", "no marked class"),
        ("nowhere", "does not exist"),
    ],
)
def test_a_folder_that_is_not_ours_is_left_as_it_is(tmp_path, words, cause):
    course = TinyCourse(tmp_path)
    course.configure()
    for id in "s1", "s2":
        course.write(f"originals/{id}/double.py", DOUBLES)
    course.write("notes/marks.csv", "mine")
    (tmp_path / "link").symlink_to("originals")
    before = sorted(tmp_path.rglob("*"))
    assert cause in course.refused(*words.split())
    assert sorted(tmp_path.rglob("*")) == before
    assert course.read("notes/marks.csv") == "mine"


def test_our_files_never_become_part_of_a_hand_in(course):
    assert "overlap" in course.refused(".", cwd=course.home / ZOE)
    assert "inside a student's" in course.refused(
        ".", "--reports", "../../r", cwd=course.home / ZOE
    )
    assert "overlap" in course.refused("reports/originals")
    assert course.files("class").keys() == {
        f"{ZOE}/double.py",
        f"{ZOE}/answers.txt",
        f"{RAVI}/double.py",
    }


def test_a_class_can_be_marked_from_inside_its_folder(course):
    inside = Course(course.home / "class")
    inside.configure("assignment: ../tiny")
    inside.run(".")
    assert "2 of them unchanged" in inside.run(".")
    assert list(inside.results) == ["1", "2"]


def test_only_what_we_wrote_is_deleted(course):
    names = ["originals/1/annotated.pdf", "originals/1/answers.txt", "students/all.html"]
    names += ["export/uploaded.csv", "records/mine.json", "originals/2/notes.txt"]
    for name in names:
        course.write(f"reports/{name}", f"The tutor's {name}")
    course.write(f"{ZOE}/answers.txt", "(d) Second thoughts.")
    course.run("class")
    assert course.read("reports/originals/1/answers.txt") == "(d) Second thoughts."
    course.write("other/s7/double.py", DOUBLES)
    course.run("other")
    left = course.files("reports")
    assert {f"The tutor's {name}".encode() for name in names} <= set(left.values())
    assert not left.keys() & {"reports/originals/1/answers.txt", "reports/students/1.html"}


def test_a_student_who_is_missing_from_a_new_download_is_named(course):
    (course.home / RAVI).rename(course.home / "aside")
    assert "left out of the reports: 1 student (2)" in course.run("class")
    assert course.totals() == {"1": 10}


def test_commands_take_turns(course):
    course.write("tue/t1/double.py", DOUBLES)
    course.write("tue/t2/double.py", CONSTANT)

    def together(*commands):
        with FileLock(course.home / "reports/.grade/lock"):
            pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
            runs = [
                subprocess.Popen([GRADE, *w.split(), *TRUST], cwd=course.home, **pipes)
                for w in commands
            ]
            said = [run.stderr.readline() for run in runs]
        for run in runs:
            run.communicate(timeout=120)
        assert all("Waiting for another grade command" in line for line in said)
        assert [run.returncode for run in runs] == [0, 0]

    together("class --jobs 1", "mark 2 d 1")
    assert course.totals() == {"1": 10, "2": 1}
    together("class --jobs 1", "tue --jobs 1")
    assert list(course.totals()) in (["1", "2"], ["t1", "t2"])


def test_an_export_follows_the_marks_and_goes_with_its_class(course):
    course.run("export", "moodle", "sheet.csv")
    (course.home / "sheet.csv").unlink()
    assert "moodle.csv has changed" in course.run("mark", 1, "d", 0)
    assert course.totals() == {"1": 9, "2": 0}
    course.run("mark", "--clear", 1, "d")
    assert course.totals() == {"1": None, "2": 0}
    for folder in ZOE, RAVI:  # the same people, for other work
        course.write(f"{folder.replace('class', 'next')}/double.py", f"{DOUBLES}\nx = 1")
    assert "Removed the moodle export" in course.run("next")
    assert not course.files("reports/export")


def test_moodles_times_are_waited_for_and_then_kept(course):
    course.configure(POLICY)
    assert "No total yet for 1, 2" in course.run("class")
    assert course.totals() == {"1": None, "2": None}
    course.run("export", "moodle", "sheet.csv")
    assert course.totals() == {"1": 9, "2": 0}
    course.run("class")
    assert course.totals() == {"1": 9, "2": 0}

    course.configure(POLICY + "  extensions: {Zoë Quill: 1 day}")
    said = course.run("mark", 2, "d", 1)
    assert course.totals() == {"1": 10, "2": 1}
    assert "total 9 -> 10. The late penalty was 10% and is now 0%." in said

    course.write(f"{RAVI}/notes.txt", "Handed in again, at a time that the old sheet lacks.")
    course.run("class")
    for part in "acd":
        course.run("mark", "--restore", 2, part)
    assert course.totals() == {"1": 10, "2": None}
    course.run("export", "moodle", "sheet.csv")  # its time is that of the work that was replaced
    assert course.totals() == {"1": 10, "2": None}


def test_a_brightspace_date_that_cannot_be_read_waits_for_the_tutor(course):
    course.configure(POLICY)
    course.write("d2l/7-900 - Zoë Quill - 24 ottobre 2026 0900/double.py", DOUBLES)
    course.write("d2l/8-900 - Ravi Moss - Oct 23, 2026 400 PM/double.py", DOUBLES)
    header = "OrgDefinedId,Last Name,First Name,Doubling Points Grade <Numeric MaxPoints:10>"
    course.write("d2l.csv", f"{header}\n#70,Quill,Zoë,\n#80,Moss,Ravi,\n")

    def grades():
        return [list(row.values())[-1] for row in course.rows("reports/export/brightspace.csv")]

    assert "No total yet for 7." in course.run("d2l")
    for id, part in product("78", "acd"):
        course.run("mark", id, part, 1)
    assert "lateness unknown: 1\n  70 (Zoë Quill)" in course.run("export", "brightspace", "d2l.csv")
    assert grades() == ["", "9"]
    course.configure(POLICY + "  submitted: {7: 2026-10-24 09:00}")
    course.run("mark", "--clear", 7, "b")
    assert grades() == ["8", "9"]


def test_a_failed_write_and_a_spoilt_file_are_repaired_by_the_next_command(course):
    course.run("export", "moodle", "sheet.csv")
    table = course.home / "reports/marks.csv"
    table.unlink()
    table.mkdir()
    assert "marks.csv could not be written" in course.refused("mark", 1, "d", 0)
    table.rmdir()
    course.write("reports/students/2.html", "spoilt")
    (course.home / "reports/export/moodle-feedback.zip").unlink()
    assert "no student" in course.refused("mark", "nobody", "d", 0)
    assert course.totals() == {"1": 9, "2": 0}


def test_a_command_that_changes_nothing_writes_nothing(tmp_path):
    """Piece of Cake's records hold the most: a game, its growth and a verified example."""

    def states():
        files = (path for path in course.home.rglob("*") if path.is_file())
        return {path: path.stat().st_mtime_ns for path in files if "lock" not in path.name}

    course = Course(tmp_path)
    course.configure()
    course.write(f"{ZOE}/cake_picker.py", RIGHT)
    course.write(f"{RAVI}/cake_picker.py", GREEDY)
    course.write("sheet.csv", SHEET)
    course.run("class")
    course.run("mark", "--accept-suggested")
    course.run("export", "moodle", "sheet.csv")
    course.write(f"{RAVI}/answers.txt", "(a) [7, 9, 6, 5, 6]")
    course.run("class")
    before = states()
    course.run("mark", "--clear", 1, "b")
    assert states() == before


def test_the_reports_know_their_marks_file_and_config_from_anywhere(course, tmp_path):
    course.configure("rubric: {tiny: {b: {correct: 16}}}")
    elsewhere = Course(tmp_path / "elsewhere")
    elsewhere.home.mkdir()
    words = (course.home / "class", "--reports", course.home / "reports")
    elsewhere.run(*words)
    assert (course.totals()["1"], elsewhere.files()) == (20, {})
    assignment = f"assignment: {course.home / 'tiny'}\n"
    elsewhere.configure(assignment)
    elsewhere.run(*words)
    assert (course.totals()["1"], list(elsewhere.files())) == (10, ["config.yaml"])
    elsewhere.configure(assignment + "marks_file: second.json")
    assert "Move the file there" in elsewhere.refused(*words)


def test_a_missing_marks_file_stops_every_command(course):
    (course.home / "tutor-marks.json").rename(course.home / "moved.json")
    before = course.files()
    for words in "class", "mark 1 d 0", "export moodle sheet.csv", "review --no-browser":
        assert "tutor-marks.json, which is missing" in course.refused(*words.split())
    assert course.files() == before
    course.configure("marks_file: moved.json")
    course.run("class")
    assert course.totals() == {"1": 10, "2": 0}


@pytest.mark.parametrize("path", [RAVI, f"{RAVI}/double.py", RAVI.replace("class", "late")])
def test_one_student_is_marked_again_and_the_rest_are_kept(course, path):
    course.run("export", "moodle", "sheet.csv")
    course.write(f"{path.removesuffix('/double.py')}/double.py", DOUBLES)
    shutil.rmtree(course.home / ZOE)
    assert "Kept the rest of the class (1 student)" in course.run(path)
    assert course.marks("b") == {"1": 6, "2": 6}
    assert course.totals() == {"1": 10, "2": None}
    assert (course.home / "reports/export/moodle.csv").exists()


def test_a_late_student_joins_a_class_that_keeps_its_assignment(tmp_path):
    course = Course(tmp_path)
    course.configure()
    for id in "s1", "s2":
        course.write(f"class/{id}/nim_player.py", "x = 1")
    course.run("class", "--assignment", "nim")
    course.write("class/s3/nim_player.py", "x = 1")
    course.run("class/s3")
    assert [row["verdict"] for row in course.results.values()] == ["load-error"] * 3


def test_a_class_inside_the_last_one_is_not_taken_for_a_student(tmp_path):
    course = TinyCourse(tmp_path)
    course.configure()
    for day, number in product(("mon", "tue"), range(4)):
        course.write(f"week/{day}/s10{number}/double.py", "x = 1")
    course.run("week")
    course.run("week/mon")
    assert list(course.results) == ["s100", "s101", "s102", "s103"]


@needs_posix
@pytest.mark.parametrize(("step", "answer"), [(3, "Try each"), (5, "Second"), (7, "Second")])
def test_a_run_killed_as_it_takes_effect_leaves_the_old_class_or_the_new(course, step, answer):
    course.write(f"{ZOE}/answers.txt", "(d) Second thoughts.")
    assert course.killed(step, "class")
    course.run("mark", 2, "d", 1)
    assert course.totals() == {"1": None if answer == "Second" else 10, "2": 1}
    assert answer in course.read("reports/originals/1/answers.txt")
    assert answer in course.read("reports/students/1.html")
