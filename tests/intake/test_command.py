"""Downloads of awkward hand-ins, through the real command."""

from datetime import datetime

import pytest
from conftest import mark_class, results_in
from downloads import (
    CAKE,
    Student,
    brightspace_flat,
    code,
    doubt,
    moodle,
    notebook,
    write_folder,
    write_zip,
    zip_bytes,
)

from harness.intake.roster.find import find_hand_ins
from harness.intake.unpack import read_hand_in

ENTRY = "my_box.py"
RIGHT = "class Box:\n    def twice(self, n):\n        return 2 * n\n"
WRONG = RIGHT.replace("2 * n", "n % 2")
STARTER = RIGHT.replace("2 * n", "None")
APP = "import my_box\nmy_box.Box().twice(1)\n"
WEEK = {
    ENTRY: RIGHT,
    f"public/starter/{ENTRY}": STARTER,
    "public/starter/app.py": APP,
    "assignment.py": """
from harness import Assignment, CodePart, Methods, WrittenPart
task = Methods("my_box.py", "Box", [[("twice", 3)], [("twice", 4)]])
ASSIGNMENT = Assignment("w", "W", [CodePart("a", "A", task, 6), WrittenPart("b", "B", 4)])
""",
}
CONFIG = "seed: 1\nassignment: week\n"


@pytest.fixture(autouse=True)
def course(tmp_path):
    write_folder(tmp_path / "week", WEEK)
    (tmp_path / "config.yaml").write_text(CONFIG)


def test_each_is_marked_or_waits(tmp_path, grade):
    worse = f"{WRONG}    def plan(self, n):\n        return -1\n"
    hand_ins = [
        {"work.zip": zip_bytes({"a/My_Box (1).py.txt": RIGHT.encode("utf-16")})},
        {"a.ipynb": notebook("!pip install pygame", RIGHT, "while True: Box(1 / 0)")},
        {ENTRY: RIGHT.replace("Box", "Mine") + "\ninput()\n"},
        {ENTRY: RIGHT, "second.py": WRONG},
        {"work.rar": b"Rar!\x1a\x07"},
        {ENTRY: worse, "app.py": APP.replace("twice", "plan")},
    ]
    students = [Student("Ada Example", n, files) for n, files in enumerate(hand_ins, 1)]
    done = grade(write_zip(tmp_path / "download.zip", moodle(students)))
    assert done.returncode == 0, done.stderr
    rows = results_in(tmp_path / "reports")
    marks = {who: row["parts"]["a"]["mark"] for who, row in rows.items()}
    assert marks == {"1": 6, "2": 6, "3": None, "4": None, "5": None, "6": None}
    assert rows["3"]["parts"]["a"]["suggested"] == 6
    assert "plan()" in str(rows["6"])


def test_brightspace_with_the_institutions_ids(tmp_path, grade):
    """Namesakes, whom only the id can tell apart."""
    students = [
        Student("Ada Example", 7, {ENTRY: RIGHT}, username="N0123"),
        Student("Ada Example", 8, {ENTRY: STARTER}, username="N0456"),
    ]
    assert grade(write_zip(tmp_path / "x.zip", brightspace_flat(students))).returncode == 0
    for student in students:
        assert grade("mark", student.username, "b", "0").returncode == 0
    heading = "OrgDefinedId,Week Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator"
    (tmp_path / "sheet.csv").write_text(f"{heading}\n#N0456,,#\n#N0123,,#\n")
    done = grade("export", "brightspace", "sheet.csv")
    assert done.returncode == 0, done.stderr
    rows = (tmp_path / "reports/export/brightspace.csv").read_text().splitlines()
    assert rows[1:] == ["#N0456,0,#", "#N0123,6,#"]


def test_a_student_whose_folder_looks_like_a_class_is_re_marked_as_one(tmp_path, grade):
    hand_ins = {"s1": RIGHT, "s2": {f"v1/{ENTRY}": RIGHT, f"v2/{ENTRY}": RIGHT}}
    mark_class(tmp_path, hand_ins, entry=ENTRY)
    assert grade("class/s2").returncode == 0
    assert list(results_in(tmp_path / "reports")) == ["s1", "s2"]


def test_a_brightspace_date_that_cannot_be_read_has_no_total(tmp_path, grade):
    (tmp_path / "config.yaml").write_text(f"{CONFIG}late:\n  due: 2025-10-01 17:00\n  per_day: 5%")
    write_folder(tmp_path / "class", {f"7-1 - Ada Example - 9 okt. 2025 1022/{ENTRY}": RIGHT})
    done = grade("class")
    assert "cannot be read" in done.stdout + done.stderr
    assert grade("mark", "7", "b", "0").returncode == 0
    row = results_in(tmp_path / "reports")["7"]
    assert ([part["mark"] for part in row["parts"].values()], row["total"]) == ([6, 0], None)


def test_the_assignments_own_folder_is_one_submission(tmp_path, grade):
    assert grade("week").returncode == 0
    [row] = results_in(tmp_path / "reports").values()
    assert (row["id"], row["parts"]["a"]["mark"], row["notes"]) == ("week", 6, [])


def test_so_is_one_with_solvers_and_judges_beside_the_model_answer(tmp_path):
    [hand_in] = find_hand_ins(CAKE.folder, CAKE, tmp_path)
    submission = read_hand_in(hand_in, CAKE)
    assert (submission.id, submission.notes, doubt(submission)) == ("cake", (), None)
    model = (CAKE.folder / "cake_picker.py").read_text()
    assert code(submission)["cake_picker.py"].decode() == model


def test_nothing_is_suggested_for_answers_left_in_an_earlier_attempt(tmp_path, grade):
    attempts = [
        Student("Ada Example", 7, {ENTRY: RIGHT, "answers.txt": "(b) It doubles."}),
        Student("Ada Example", 7, {ENTRY: RIGHT}, time=datetime(2025, 10, 11)),
        Student("Bo Sample", 8, {ENTRY: RIGHT}),
    ]
    assert grade(write_zip(tmp_path / "x.zip", brightspace_flat(attempts))).returncode == 0
    ada, bo = (
        [(part["mark"], part["suggested"]) for part in row["parts"].values()]
        for row in results_in(tmp_path / "reports").values()
    )
    assert (ada, bo) == ([(6, 6), (None, None)], [(6, 6), (None, 0)])
