"""A Moodle download of awkward hand-ins, through the real command."""

from conftest import results_in, sample
from downloads import Student, moodle, notebook, write_zip, zip_bytes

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
