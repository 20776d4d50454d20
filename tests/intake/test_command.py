"""A Moodle download of awkward hand-ins, through the real command."""

from datetime import datetime

from conftest import mark_class, results_in, sample
from downloads import (
    CAKE,
    Student,
    brightspace_flat,
    moodle,
    notebook,
    write_folder,
    write_zip,
    zip_bytes,
)

RIGHT = sample("bottom-up")
ENTRY = "cake_picker.py"


def test_each_is_marked_or_waits(tmp_path, grade):
    hand_ins = [
        {"work.zip": zip_bytes({"a/Cake_Picker (1).py.txt": RIGHT.encode("utf-16")})},
        {"a.ipynb": notebook("!pip install pygame", RIGHT, "while True: CakePicker(1 / 0)")},
        {ENTRY: RIGHT.replace("CakePicker", "Mine") + "\ninput()\n"},
        {ENTRY: RIGHT, "second.py": sample("min-for-max")},
        {"work.rar": b"Rar!\x1a\x07"},
    ]
    students = [Student("Ada Example", n, files) for n, files in enumerate(hand_ins, 1)]
    done = grade(write_zip(tmp_path / "download.zip", moodle(students)))
    assert done.returncode == 0, done.stderr
    code = {who: row["parts"]["b"] for who, row in results_in(tmp_path / "reports").items()}
    marks = {who: part["mark"] for who, part in code.items()}
    assert marks == {"1": 6, "2": 6, "3": None, "4": None, "5": None}
    assert code["3"]["suggested"] == 6


def test_a_game_that_calls_a_worse_method_waits(tmp_path):
    greedy = sample("untouched-greedy") + "\n    def plan(self):\n        return -1\n"
    game = "import cake_picker\ncake_picker.CakePicker(None).plan()\n"
    [row] = mark_class(tmp_path, {"ada": {ENTRY: greedy, "cake_app.py": game}}).values()
    assert row["parts"]["b"]["mark"] is None
    assert "plan()" in str(row)


def test_brightspace_with_the_institutions_ids(tmp_path, grade):
    """Namesakes, whom only the id can tell apart."""
    students = [
        Student("Ada Example", 7, {ENTRY: RIGHT}, username="N0123"),
        Student("Ada Example", 8, {ENTRY: sample("untouched-greedy")}, username="N0456"),
    ]
    assert grade(write_zip(tmp_path / "x.zip", brightspace_flat(students))).returncode == 0
    for student in students:
        for part in "acd":
            assert grade("mark", student.username, part, "0").returncode == 0
    heading = "OrgDefinedId,Cake Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator"
    (tmp_path / "sheet.csv").write_text(f"{heading}\n#N0456,,#\n#N0123,,#\n")
    done = grade("export", "brightspace", "sheet.csv")
    assert done.returncode == 0, done.stderr
    rows = (tmp_path / "reports/export/brightspace.csv").read_text().splitlines()
    assert rows[1:] == ["#N0456,0,#", "#N0123,6,#"]


def test_a_student_whose_folder_looks_like_a_class_is_re_marked_as_one(tmp_path, grade):
    mark_class(tmp_path, {"s1": RIGHT, "s2": {f"v1/{ENTRY}": RIGHT, f"v2/{ENTRY}": RIGHT}})
    assert grade("class/s2").returncode == 0
    assert list(results_in(tmp_path / "reports")) == ["s1", "s2"]


def test_a_brightspace_date_that_cannot_be_read_has_no_total(tmp_path, grade):
    (tmp_path / "config.yaml").write_text("late:\n  due: 2025-10-01 17:00\n  per_day: 5%\n")
    write_folder(tmp_path / "class", {f"7-1 - Ada Example - 9 okt. 2025 1022/{ENTRY}": RIGHT})
    done = grade("class")
    assert "cannot be read" in done.stdout + done.stderr
    for part in "acd":
        assert grade("mark", "7", part, "0").returncode == 0
    assert results_in(tmp_path / "reports")["7"]["total"] is None


def test_the_assignments_own_folder_is_one_submission(tmp_path, grade):
    assert grade(CAKE.folder).returncode == 0
    [row] = results_in(tmp_path / "reports").values()
    assert (row["id"], row["parts"]["b"]["mark"], row["notes"]) == ("cake", 6, [])


def test_nothing_is_suggested_for_answers_left_in_an_earlier_attempt(tmp_path, grade):
    attempts = [
        Student("Ada Example", 7, {ENTRY: RIGHT, "answers.txt": "(c) It is O(n^2)."}),
        Student("Ada Example", 7, {ENTRY: RIGHT}, time=datetime(2025, 10, 11)),
    ]
    assert grade(write_zip(tmp_path / "x.zip", brightspace_flat(attempts))).returncode == 0
    [row] = results_in(tmp_path / "reports").values()
    marks = {label: (part["mark"], part["suggested"]) for label, part in row["parts"].items()}
    assert marks == dict.fromkeys("acd", (None, None)) | {"b": (6, 6)}
