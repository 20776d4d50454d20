"""Who handed in what: class folders, LMS downloads and single submissions."""

import gzip
import os
import pickle
import shutil
import zipfile
from datetime import datetime
from functools import partial
from pathlib import Path

import pytest
from conftest import needs_posix
from downloads import (
    CAKE,
    Student,
    blackboard,
    brightspace,
    brightspace_flat,
    canvas,
    code,
    doubt,
    moodle,
    notebook,
    write_folder,
    write_zip,
    zip_bytes,
)

from harness.intake import limits
from harness.intake.roster.find import find_hand_ins
from harness.intake.unpack import read_hand_in
from harness.model.errors import UserError

SAMPLES = Path(__file__).parents[1] / "samples"
RIGHT = (SAMPLES / "pickers/bottom-up/cake_picker.py").read_text()
OTHER = (SAMPLES / "pickers/top-down/cake_picker.py").read_text()
ENTRY = "cake_picker.py"
CLASS = [
    Student("Zoë O'Neill-Ng", 101, {ENTRY: RIGHT, "my_data.csv": "1,2"}, username="z_oneill"),
    Student("李 明", 102, {"work.zip": zip_bytes({f"a/b/{ENTRY}": OTHER})}, username="z_li"),
    Student("Ada Example", 103, {"answers.txt": "(a) none"}, username="z_ada"),
]


@pytest.fixture
def read(tmp_path_factory):
    def read(path):
        hand_ins = find_hand_ins(path, CAKE, tmp_path_factory.mktemp("scratch"))
        assert len({each.id.casefold() for each in hand_ins}) == len(hand_ins)
        return {each.id: read_hand_in(pickle.loads(pickle.dumps(each)), CAKE) for each in hand_ins}

    return read


PACKINGS = {
    "zipped": lambda at, entries: write_zip(at / "course.zip", entries),
    "unpacked": lambda at, entries: write_folder(at / "course", entries),
    "wrapped": lambda at, entries: write_zip(
        at / "x.zip", {f"CS2/{p}": d for p, d in entries.items()} | {"__MACOSX/._CS2": ""}
    ),
    "alone in a folder": lambda at, entries: write_folder(
        at, {"CS2-cake-77.zip": zip_bytes(entries), "Grades.csv": ""}
    ),
    "zipped twice": lambda at, entries: write_zip(at / "x.zip", {"y.zip": zip_bytes(entries)}),
    "zipped and unpacked": lambda at, entries: write_folder(
        at, {"y.zip": zip_bytes(entries)} | {f"y/{p}": d for p, d in entries.items()}
    ),
    "tarred": lambda at, entries: Path(
        shutil.make_archive(at / "x", "gztar", write_folder(at / "y", entries))
    ),
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize(
    "build",
    [
        *(partial(moodle, layout=each) for each in ("folders", "old", "flat", "blind")),
        canvas,
        blackboard,
        brightspace,
        brightspace_flat,
    ],
)
def test_every_download_gives_the_same_class(tmp_path, read, build, packing):
    found = read(PACKINGS[packing](tmp_path, build(CLASS)))
    ids = [
        student.login if build in (blackboard, brightspace_flat) else str(student.number)
        for student in CLASS
    ]
    assert list(found) == sorted(ids)
    zoe, li, ada = (found[each] for each in ids)
    assert zoe.files == {ENTRY: RIGHT.encode(), "my_data.csv": b"1,2"}
    assert (doubt(zoe), doubt(li), code(li)) == (None, None, {ENTRY: OTHER.encode()})
    assert not code(ada)
    assert "answers.txt" in doubt(ada)
    is_timed = build in (blackboard, brightspace, brightspace_flat)
    assert zoe.submitted == ("2025-10-10T10:22:00" if is_timed else None)


@pytest.mark.parametrize(
    ("build", "name"),
    [
        (moodle, "李 明"),
        (partial(moodle, layout="blind"), "Participant 102"),
        (canvas, "明李"),
        (blackboard, "李 明"),
        (brightspace, "李 明"),
    ],
)
def test_names(tmp_path, read, build, name):
    [only] = read(write_zip(tmp_path / "x.zip", build(CLASS[1:2]))).values()
    assert only.name == name


@pytest.mark.parametrize("build", [moodle, partial(moodle, layout="flat"), canvas, blackboard])
def test_typed_text_joins_the_files(tmp_path, read, build):
    student = Student("Ada Example", 7, {ENTRY: RIGHT}, text="<p>(a) 7 9 6 5 6</p>")
    [only] = read(write_zip(tmp_path / "x.zip", build([student]))).values()
    [page] = [data for path, data in only.files.items() if path.endswith(".html")]
    assert b"7 9 6 5 6" in page
    assert len(only.files) == 2


@pytest.mark.parametrize(
    ("starts", "ids"),
    [
        (["Group A_4", "Lab team 2_5", "Crumbs_6"], ["group-4", "group-5", "group-6"]),
        (["Crumbs_6", "Default group"], ["group-6", "group-default"]),
        (["Group A-Ada Example_4", "Group A-Bo Sample_5"], ["4", "5"]),
        (["Ada Group_4", "Bo Sample_5"], ["4", "5"]),
    ],
)
def test_moodle_group_numbers_are_not_participants(tmp_path, read, starts, ids):
    entries = {f"{start}_assignsubmission_file/{ENTRY}": RIGHT for start in starts}
    assert list(read(write_zip(tmp_path / "x.zip", entries))) == ids


def test_canvas_names(tmp_path, read):
    files = [
        "doejane_LATE_101_9001_cake_picker-1.py",
        "roe_sam_102_9002_20251234_cake_picker.py",
        "team_1_103_9003_cake_picker.py",
        "LATE_anon_aB3xZ_9004_cake_picker.py",
        "anon_Ab3Xz_9005_cake_picker.py",
    ]
    found = read(write_zip(tmp_path / "x.zip", dict.fromkeys(files, RIGHT)))
    late = {who: submission.late for who, submission in found.items()}
    assert late == {"101": True, "102": False, "103": False, "Ab3Xz": False, "aB3xZ~2": True}
    assert all(code(each) == {ENTRY: RIGHT.encode()} for each in found.values())


def test_a_tutors_own_names_are_not_canvas(tmp_path, read):
    files = {f"{name}_2025_10_work.py": RIGHT for name in ("ada", "bo")}
    assert list(read(write_folder(tmp_path, files))) == ["ada_2025_10_work", "bo_2025_10_work"]


@pytest.mark.parametrize("build", [blackboard, brightspace])
def test_the_latest_attempt_counts(tmp_path, read, build):
    attempts = [
        Student("Ada Example", 7, {ENTRY: OTHER}, time=datetime(2025, 9, 30, 23, 0)),
        Student("Ada Example", 7, {ENTRY: RIGHT}, time=datetime(2025, 10, 1, 13, 5)),
        Student("Ada Example", 7, {ENTRY: OTHER}, time=datetime(2025, 10, 1, 0, 59)),
    ]
    [ada] = read(write_zip(tmp_path / "x.zip", build(attempts))).values()
    assert (code(ada)[ENTRY].decode(), doubt(ada)) == (RIGHT, None)
    assert ada.submitted == "2025-10-01T13:05:00"
    assert "3 attempts" in ada.notes[0]


def test_an_earlier_attempt_is_offered_when_the_latest_has_no_code(tmp_path, read):
    attempts = [
        Student("Ada Example", 7, {ENTRY: RIGHT}),
        Student("Ada Example", 7, {"answers.txt": "(a)"}, time=datetime(2025, 10, 11)),
    ]
    [ada] = read(write_zip(tmp_path / "x.zip", brightspace(attempts))).values()
    assert code(ada)[ENTRY].decode() == RIGHT
    assert "earlier" in doubt(ada)


def test_attempts_whose_order_is_unknown_wait(tmp_path, read):
    entries = {
        f"7-1 - Ada Example - 9 okt. 2025 1022/{ENTRY}": RIGHT,
        f"7-1 - Ada Example - 10 okt. 2025 0900/{ENTRY}": OTHER,
    }
    [ada] = read(write_zip(tmp_path / "x.zip", entries)).values()
    assert ada.submitted is None
    assert "Different files" in doubt(ada)


@pytest.mark.parametrize(
    ("rest", "who", "name", "time"),
    [
        ("N0123 - Ada Ex-Ample- 5 March, 2018 1159 AM - a - 2019.py", "N0123", "Ada Ex-Ample", 11),
        ("20181234 - Ada Example - 5 March, 2018 159 PM/a.py", "20181234", "Ada Example", 13),
        ("ada - Ada Example- 5 March, 2018 1259 AM - a.py", "ada", "Ada Example", 0),
        ("Ada - Mar 5, 2018 1159 AM - notes - 2018.py", "7", "Ada", 11),
        ("Smith - Jones - Mar 5, 2018 1159 AM/a.py", "7", "Smith - Jones", 11),
        ("N0123 - Ada Example- 5 maart 2018 1159 - a.py", "N0123", "Ada Example", None),
    ],
)
def test_brightspace_names(tmp_path, read, rest, who, name, time):
    [ada] = read(write_zip(tmp_path / "x.zip", {f"7-1 - {rest}": RIGHT})).values()
    assert (ada.id, ada.name, doubt(ada)) == (who, name, None)
    assert ada.submitted == (None if time is None else f"2018-03-05T{time:02}:59:00")


LATER = datetime(2025, 10, 11)
BLANK = (CAKE.starter / "answers.md").read_text()


@pytest.mark.parametrize("build", [blackboard, brightspace])
@pytest.mark.parametrize(
    ("first", "second", "lacking", "waits"),
    [
        ({"answers.pdf": "%PDF"}, {}, "answers.pdf", False),
        ({"answers.md": "(a) 7"}, {"answers.md": BLANK}, "answers.md", False),
        ({"dp.py": "N = 1"}, {ENTRY: "import dp\n" + RIGHT}, "dp.py", True),
        ({}, {ENTRY: (CAKE.starter / ENTRY).read_text()}, ENTRY, True),
        ({"answers.md": "(a) 7"}, {"Answers (1).md": "(a) 8"}, None, False),
        ({"answers.md": BLANK}, {}, None, False),
        ({"main.py": "1"}, {ENTRY: RIGHT + "\nif __name__ == '__main__': 1"}, "main.py", False),
    ],
)
def test_files_left_in_an_earlier_attempt(tmp_path, read, build, first, second, lacking, waits):
    earlier = Student("Ada Example", 7, {ENTRY: OTHER} | first)
    latest = Student("Ada Example", 7, {ENTRY: RIGHT} | second, time=LATER)
    [ada] = read(write_zip(tmp_path / "x.zip", build([earlier, latest]))).values()
    [alone] = read(write_zip(tmp_path / "y.zip", build([latest]))).values()
    assert (ada.unread, bool(doubt(ada)), ada.digest) == (bool(lacking), waits, alone.digest)
    assert (f"Only an earlier attempt has {lacking}." in ada.notes) == bool(lacking)


def test_text_typed_into_an_earlier_attempt(tmp_path, read):
    attempts = [
        Student("Ada Example", 7, text="(a) 7 9 6"),
        Student("Ada Example", 7, {ENTRY: RIGHT}, time=LATER),
    ]
    [ada] = read(write_zip(tmp_path / "x.zip", blackboard(attempts))).values()
    assert ada.unread


@pytest.mark.parametrize("build", [moodle, canvas, blackboard, brightspace, brightspace_flat])
def test_one_student_of_a_download_is_as_in_the_class(tmp_path, read, build):
    students = [Student(f"Group {n}", n, {ENTRY: RIGHT, "a.txt": f"{n}"}, text="x") for n in (4, 5)]
    folder = write_folder(tmp_path, build(students))
    whole = read(folder)
    for path in folder.iterdir():
        if path.is_dir() or path.suffix == ".py":
            [only] = read(path).values()
            assert only == whole[only.id]


def test_a_student_is_found_in_a_class_by_path(tmp_path):
    folder = write_folder(tmp_path, tree("s1/cake_picker.py s2/src/cake_picker.py s3.py s3.pdf"))
    hand_ins = find_hand_ins(folder, CAKE, tmp_path)
    for path, ids in {"s2": ["s2"], "s2/src": ["s2"], "s3.pdf": ["s3"], ".": []}.items():
        assert [each.id for each in hand_ins if each.is_at(folder / path)] == ids


def test_a_hand_in_added_to_a_download_is_kept(tmp_path, read):
    entries = moodle(CLASS) | {f"by email/{ENTRY}": RIGHT}
    assert list(read(write_folder(tmp_path, entries))) == ["101", "102", "103", "by email"]


def tree(paths):
    """Any .py file is a picker, but for those that are plainly something else."""
    special = {".zip": zip_bytes({ENTRY: RIGHT}), ".ipynb": notebook(RIGHT), ".py": RIGHT}
    return {
        path: "x = 1" if "solver" in path else special.get(Path(path).suffix, "text")
        for path in paths.split()
    }


@pytest.mark.parametrize(
    ("paths", "ids"),
    [
        ("ada/cake_picker.py", "ada"),
        ("ada/cake_picker.py bo/", "ada bo"),
        ("ada/cake_picker.py bo/a.txt cy.pdf", "ada bo cy"),
        ("ada/ bo/", "ada bo"),
        ("ada.py bo.ipynb", "ada bo"),
        ("ada.py ada.pdf bo.zip cy.rar", "ada bo cy"),
        ("ada.py bo/mine.py", "ada bo"),
        ("ada/cake_picker.py ada.zip bo.tar.gz", "ada bo"),
        ("ada/src/cake_picker.py bo/x/y/Mine.py README.md marks.csv .DS_Store .git/x", "ada bo"),
        ("ada/cake_picker.py bo/cake_picker.py cake_picker.py cake.py", "ada bo cake_picker"),
        ("ada.py bo.py cake_picker.py", "ada bo cake_picker"),
        ("test1/cake_picker.py test2/cake_picker.py test3/cake_picker.py", "test1 test2 test3"),
        ("ada/cake_picker.py bo/cake_picker.py reports/index.html", "ada bo"),
        ("ada/cake_picker.py .bo/cake_picker.py .idea/x", ".bo ada"),
        ("ada/cake_picker.py test/cake_picker.py", "ada test"),
        ("submission1/cake_picker.py submission2/cake_picker.py", "submission1 submission2"),
        ("greedy/cake_picker.py optimal/cake_picker.py", "greedy optimal"),
        ("1/cake_picker.py 2/cake_picker.py", "1 2"),
        ("year2/ada/cake_picker.py year2/bo/cake_picker.py", "ada bo"),
        ("ada/v1/cake_picker.py ada/v2/cake_picker.py bo/", "ada bo"),
        ("Ada/cake_picker.py ada/cake_picker.py ada~2/cake_picker.py", "Ada ada~2 ada~3"),
        ("<b>&.x/cake_picker.py =1+1/cake_picker.py", "<b>&.x =1+1"),
        ("cake_picker.py", "top"),
        ("mine.py solver.py answers.pdf", "top"),
        ("mine.py dp/solver.py", "top"),
        ("cake_picker.py dp/solver.py maths/solver.py pics/a.png", "top"),
        ("cake_picker.py old/cake_picker.py", "top"),
        ("cake_picker.py answers.txt monday/cake_picker.py", "top"),
        ("cake_picker.py cake_picker_v2.py Assignment2.ipynb", "top"),
        ("cake_picker.py s1024.zip", "top"),
        ("cake_picker.py plot_10_200_a.png plot_20_200_a.png", "top"),
        ("cake_picker.py assignment.py public/starter/cake_picker.py s/a/cake_picker.py", "top"),
        ("crumbs/cake_picker.py report.pdf", "top"),
        ("answers.pdf scan.jpg", "top"),
    ],
)
def test_class_or_one_submission(tmp_path, read, paths, ids):
    assert list(read(write_folder(tmp_path / "top", tree(paths)))) == ids.split()


@pytest.mark.parametrize("kind", ["pickers", "answers"])
def test_the_samples_are_classes_of_plain_hand_ins(read, kind):
    found = read(SAMPLES / kind)
    assert list(found) == sorted(path.name for path in (SAMPLES / kind).iterdir() if path.is_dir())
    assert all(ENTRY in code(each) and not doubt(each) for each in found.values())


def test_an_archive_with_the_code_once_is_one_submission(tmp_path, read):
    files = tree("src/cake_picker.py docs/answers.pdf tests/solver.py")
    [only] = read(write_zip(tmp_path / "ada.zip", files)).values()
    assert (only.id, doubt(only)) == ("ada", None)


def test_a_folder_that_could_be_a_class_or_one_submission_waits(tmp_path, read):
    [only] = read(write_folder(tmp_path, tree("ada/cake_picker.py bo.pdf"))).values()
    assert "bo.pdf" in doubt(only)


def test_one_file_or_archive(tmp_path, read):
    write_folder(tmp_path, tree("ada.py bo.ipynb") | {"cy.zip": zip_bytes(tree(f"x/{ENTRY}"))})
    for name in ("ada.py", "bo.ipynb", "cy.zip"):
        [only] = read(tmp_path / name).values()
        assert (only.id, doubt(only), list(code(only))) == (Path(name).stem, None, [ENTRY])


def test_the_entry_file_brings_only_what_it_imports(tmp_path, read):
    write_folder(tmp_path, {ENTRY: "import dp\n" + RIGHT, "dp.py": "", "diary.py": ""})
    [only] = read(tmp_path / ENTRY).values()
    assert list(only.files) == [ENTRY, "dp.py"]


@needs_posix
def test_a_linked_student_is_listed_and_waits(tmp_path, read):
    folder = write_folder(tmp_path, tree(f"ada/{ENTRY}"))
    (folder / "bo").symlink_to(folder / "ada")
    (folder / "cy.py").symlink_to(folder / "ada" / ENTRY)
    os.mkfifo(folder / "di.zip")
    found = read(folder)
    assert list(found) == ["ada", "bo", "cy", "di"]
    assert all(not found[who].files and doubt(found[who]) for who in ("bo", "cy", "di"))
    assert "link" in doubt(found["bo"])


def test_names_that_cannot_be_ids_as_they_are(tmp_path, read):
    names = [os.fsdecode(b"caf\xe9"), os.fsdecode(b"caf\xe8"), "x" * 255, "x" * 254]
    found = read(write_folder(tmp_path / "class", {f"{name}/{ENTRY}": RIGHT for name in names}))
    assert len(found) == 4
    for who, submission in found.items():
        (tmp_path / f"{who}.html").write_text(submission.name, encoding="utf-8")
        assert code(submission)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gone", "does not exist"),
        ("empty", "no hand-ins"),
        ("a.csv", "not something"),
        ("cut.zip", "damaged"),
        ("a.csv/b", "cannot be read"),
    ],
)
def test_an_unusable_path(tmp_path, read, name, cause):
    write_folder(tmp_path, {"empty/": "", "a.csv": "", "cut.zip": zip_bytes(moodle(CLASS))[:-30]})
    with pytest.raises(UserError, match=cause):
        read(tmp_path / name)


def test_a_large_download_is_listed_once_and_not_held_in_memory(tmp_path, monkeypatch):
    students = [Student("Ada Example", number, {ENTRY: RIGHT * 20}) for number in range(1, 301)]
    hand_ins = find_hand_ins(write_zip(tmp_path / "x.zip", moodle(students)), CAKE, tmp_path)
    assert len(hand_ins) == 300
    assert max(len(pickle.dumps(each)) for each in hand_ins) < 1500
    monkeypatch.delattr(zipfile, "ZipFile")
    assert code(read_hand_in(hand_ins[-1], CAKE)) == {ENTRY: RIGHT.encode() * 20}


def test_a_students_archive_cannot_fill_the_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    files = {"ada.tgz": gzip.compress(bytes(20 * limits.MB)), f"bo/{ENTRY}": RIGHT}
    scratch = write_folder(tmp_path / "scratch", {})
    hand_ins = find_hand_ins(write_folder(tmp_path / "class", files), CAKE, scratch)
    assert [each.id for each in hand_ins] == ["ada", "bo"]
    assert sum(path.stat().st_size for path in scratch.iterdir()) <= 2 * limits.MB
