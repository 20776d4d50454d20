"""One hand-in: its files, its archives, and the choice of code to run."""

import gzip
import html
import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import needs_posix
from downloads import CAKE, code, doubt, notebook, write_folder, zip_bytes
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.intake import limits
from harness.intake.unpack import read_folder

SAMPLES = Path(__file__).parents[1] / "samples"
RIGHT = (SAMPLES / "pickers/bottom-up/cake_picker.py").read_text()
OTHER = (SAMPLES / "pickers/top-down/cake_picker.py").read_text()
OLDER_STARTER = (SAMPLES / "pickers/untouched-greedy/cake_picker.py").read_text()
STARTER = {path.name: path.read_text() for path in CAKE.starter.glob("*.py")}
ENTRY = "cake_picker.py"


@pytest.fixture
def read(tmp_path):
    return lambda files: read_folder(write_folder(tmp_path / "ada", files), CAKE)


def assert_marks_right(submission):
    assert doubt(submission) is None
    assert code(submission)[ENTRY].decode().strip() == RIGHT.strip()


@pytest.mark.parametrize(
    "name",
    [
        "Cake_Picker (1).py",
        "cake_picker-2.py",
        "cake_picker.py.txt",
        "cake_picker.py.py",
        "cake_picker.txt",
        "CAKE_PICKER.PY",
        "cake_picker",
        "蛋糕 решение.py",
        "a b/c/mine.py",
    ],
)
def test_a_file_of_any_name(read, name):
    submission = read({name: RIGHT, "answers.txt": "My CakePicker is quadratic."})
    assert_marks_right(submission)
    assert name in submission.notes[0]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("first", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ("", "utf-16"),
        ("", "cp1252"),
        ("# coding: latin-1", "latin-1"),
    ],
)
def test_however_it_was_saved(read, first, encoding, ending):
    data = f"{first}\nWHO = 'Zoë'\n".replace("\n", ending).encode(encoding)
    submission = read({ENTRY: data})
    module = {}
    exec(code(submission)[ENTRY], module)
    assert module["WHO"] == "Zoë"
    assert submission.files[ENTRY] == data


@pytest.mark.parametrize(
    ("encoding", "text"), [("gbk", "蛋糕"), ("shift_jis", "表"), ("koi8-r", "торт")]
)
def test_a_declared_encoding_is_obeyed(read, encoding, text):
    data = f"#!/usr/bin/python\r\n# -*- coding: {encoding} -*-\r\n{text} = '{text}'\r\n"
    module = {}
    exec(code(read({ENTRY: data.encode(encoding)}))[ENTRY], module)
    assert module[text] == text


@pytest.mark.parametrize("text", ["×", "→", "½", "🎂"])
def test_a_short_program_in_utf8(read, text):
    source = f"SIGN = '{text}'\n".encode()
    assert code(read({ENTRY: source}))[ENTRY] == source


def test_junk_is_left_out(read):
    junk = [
        "__MACOSX/._cake_picker.py",
        "._cake_picker.py",
        ".git/x",
        "__pycache__/a.pyc",
        ".ipynb_checkpoints/cake_picker-checkpoint.py",
        "cake_picker.py~",
        "~$answers.docx",
        "mine/pyvenv.cfg",
        "mine/Lib/a.py",
        "conda/conda-meta/x",
        "conda/a.py",
        "pyvenv.cfg",
        "bin/a.py",
    ]
    files = dict.fromkeys(junk, OTHER) | {ENTRY: RIGHT}
    assert list(read(files | {"copy.zip": zip_bytes(files)}).files) == [ENTRY, f"copy.zip/{ENTRY}"]


def test_the_folder_that_is_run(read):
    inner = {
        ENTRY: "import extra, solver\n" + RIGHT,
        "solver-1.py": "",
        "dp/__init__.py": "",
        "t.json": "1",
        "answers.pdf": "%PDF",
    }
    archive = zip_bytes({f"work/{path}": data for path, data in inner.items()})
    submission = read({"outer.zip": zip_bytes({"a.zip": archive}), "extra.py": "", "plot.py": ""})
    assert set(code(submission)) == {ENTRY, "extra.py", "solver.py", "dp/__init__.py", "t.json"}
    assert doubt(submission) is None


@pytest.mark.parametrize("kind", ["tar", "gztar", "bztar", "xztar"])
def test_tar(tmp_path, read, kind):
    source = write_folder(tmp_path / "work", {f"x/{ENTRY}": RIGHT})
    (source / "notes.txt").symlink_to("x/cake_picker.py")
    archive = Path(shutil.make_archive(tmp_path / "work", kind, source))
    submission = read({archive.name: archive.read_bytes()})
    assert_marks_right(submission)
    assert len(submission.files) == 1


@pytest.mark.parametrize(
    "beside",
    [
        STARTER,
        {ENTRY: OLDER_STARTER},
        {ENTRY: ""},
        {"copy.py": "# again\n" + RIGHT.replace("\n", "\r\n")},
        {"test_it.py": "from cake_picker import CakePicker\nCakePicker(None)"},
        {"answers.txt": "I began with\n" + OTHER},
    ],
)
@pytest.mark.parametrize("own", [{"cake_picker (1).py": RIGHT}, {"a.ipynb": notebook(RIGHT)}])
def test_what_is_not_a_rival(read, own, beside):
    submission = read(own | beside)
    assert doubt(submission) is None
    assert RIGHT.partition("class ")[2].strip() in code(submission)[ENTRY].decode()


def test_a_notebook_and_its_export_are_one_candidate(read):
    assert_marks_right(read({ENTRY: RIGHT, "a.ipynb": notebook("import time", RIGHT, "print(1)")}))


def test_a_class_that_the_entry_file_imports_is_not_a_rival(read):
    submission = read({ENTRY: "from mine import CakePicker\n", "mine.py": RIGHT})
    assert (doubt(submission), code(submission)["mine.py"].decode()) == (None, RIGHT)


@pytest.mark.parametrize(
    "files",
    [
        {ENTRY: RIGHT, "cake_picker_v2.py": OTHER},
        {ENTRY: RIGHT, "a.ipynb": notebook(OTHER)},
        {f"v1/{ENTRY}": OTHER, f"v2/{ENTRY}": RIGHT},
        {ENTRY: RIGHT, "broken.py": OTHER + "("},
    ],
)
def test_two_candidates_wait(read, files):
    submission = read(files)
    assert all(path in doubt(submission) for path in files)
    assert code(submission)[ENTRY].decode() == RIGHT


def test_equal_candidates_with_different_helpers_wait(read):
    files = {f"{v}/{ENTRY}": "import dp\n" + RIGHT for v in "ab"}
    assert "Different" in doubt(read(files | {"a/dp.py": "N = 1", "b/dp.py": "N = 2"}))


def test_two_versions_of_a_helper_wait(read):
    assert "dp-1.py" in doubt(read({ENTRY: "import dp", "dp.py": "N = 1", "dp-1.py": "N = 2"}))


def test_two_files_of_one_name_in_a_zip_are_both_seen(read):
    assert "Different" in doubt(read({"a.zip": zip_bytes({ENTRY: RIGHT, f"./{ENTRY}": OTHER})}))


def test_code_typed_into_a_text_box(read):
    lines = [html.escape(line).replace("  ", "&nbsp; ") for line in RIGHT.splitlines()]
    assert_marks_right(read({"onlinetext.html": f"<p>{'<br>'.join(lines)}</p>"}))
    amid = read({"onlinetext.html": f"<p>Here it is:</p><pre>{html.escape(RIGHT)}</pre>So long."})
    assert "pasted" in doubt(amid)
    assert code(amid)[ENTRY].decode().strip() in RIGHT
    compile(code(amid)[ENTRY], ENTRY, "exec")


def encrypted():
    data = bytearray(zip_bytes({ENTRY: RIGHT}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "empty"),
        ({"a.zip": zip_bytes({})}, "empty"),
        ({"cake.py": STARTER["cake.py"]}, "holds only cake.py"),
        ({"a.rar": b"Rar!\x1a\x07"}, "a.rar is damaged, or is a kind"),
        ({"a.zip": zip_bytes({ENTRY: RIGHT})[:-9]}, "a.zip is damaged"),
        ({"a.tgz": gzip.compress(b"x" * 999)[:-9]}, "a.tgz is damaged"),
        ({"a.zip": encrypted()}, "password"),
        ({ENTRY: r"{\rtf1 class CakePicker}"}, "not plain text"),
        ({"a.ipynb": notebook(RIGHT)[:-9]}, "a.ipynb is damaged"),
    ],
)
def test_nothing_to_run_waits_with_the_cause(read, files, cause):
    submission = read(files)
    assert cause in doubt(submission)
    assert not code(submission)


def test_an_unopened_archive_may_hide_other_code(read):
    submission = read({ENTRY: RIGHT, "final.7z": b"7z\xbc\xaf"})
    assert "final.7z" in doubt(submission)
    assert ENTRY in code(submission)
    assert "final.7z" in submission.files


def test_paths_cannot_leave_the_hand_in(tmp_path, read):
    paths = ["../../a.txt", "/etc/b.txt", "..\\c.txt", "d", "d/e", "f" * 999, "g/" * 999 + "h"]
    submission = read({"a.zip": zip_bytes(dict.fromkeys(paths, "x") | {ENTRY: RIGHT})})
    for files in (submission.files, code(submission)):
        target = tmp_path / f"out{id(files)}"
        assert all((target / path).resolve().is_relative_to(target) for path in files)
        write_folder(target, files)
    assert len(submission.files) >= 7


@pytest.mark.parametrize(
    ("limit", "value", "files", "cause"),
    [
        ("FILE_BYTES", 10**6, {"zeros": bytes(2 * 10**6)}, "limit of 1 MB for one file"),
        ("HAND_IN_BYTES", 10**6, {"a": bytes(600_000), "b": bytes(600_000)}, "limit of 1 MB"),
        ("HAND_IN_BYTES", 10**6, {"a.tgz": gzip.compress(bytes(5 * 10**6))}, "limit of 1 MB"),
        ("FILES", 50, {f"{n}.txt": "" for n in range(60)}, "more than 50 files"),
        ("ARCHIVE_ENTRIES", 500, {f".git/{n}": "" for n in range(600)}, "more files"),
        ("ARCHIVE_ENTRIES", 500, {f".git/{n:0900}": "" for n in range(400)}, "more files"),
        ("ARCHIVE_DEPTH", 2, {"b.zip": zip_bytes({"c.zip": zip_bytes({})})}, "limit of 2"),
        ("DATA_BYTES", 10, {ENTRY: "open('t.json')", "t.json": "1" * 11}, "t.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(read, monkeypatch, limit, value, files, cause):
    monkeypatch.setattr(limits, limit, value)
    assert cause in doubt(read({"a.zip": zip_bytes(files)}))


def test_a_virtual_environment_does_not_count_towards_the_files(read):
    packages = {f"env/lib/site-packages/p/{n}.py": "" for n in range(limits.FILES + 1)}
    assert_marks_right(read({"a.zip": zip_bytes(packages | {ENTRY: RIGHT})}))


@needs_posix
def test_links_and_pipes_are_not_read(tmp_path, read):
    outside = write_folder(tmp_path / "outside", {"secret.py": "SECRET = 1"})
    folder = write_folder(tmp_path / "ada", {ENTRY: RIGHT})
    (folder / "answers.txt").symlink_to(outside / "secret.py")
    (folder / "elsewhere").symlink_to(outside)
    os.mkfifo(folder / "pipe.txt")
    submission = read({})
    assert (list(submission.files), len(submission.notes)) == ([ENTRY], 3)
    assert_marks_right(submission)
    (folder / "solver.py").symlink_to(outside / "secret.py")
    assert "solver.py is a link" in doubt(read({}))


def test_a_link_in_a_zip(read):
    link = zipfile.ZipInfo(ENTRY)
    link.external_attr = 0o120777 << 16
    submission = read({"a.zip": zip_bytes({link: "../bo/cake_picker.py"})})
    assert not submission.files
    assert "link" in doubt(submission)


def test_utf8_names_that_a_zip_does_not_declare(read):
    data = zip_bytes({"aa.txt": ""}).replace(b"aa.txt", "é.txt".encode())
    assert list(read({"a.zip": data}).files) == ["a.zip/é.txt"]
    assert not zipfile.ZipFile(io.BytesIO(data)).infolist()[0].flag_bits & 0x800


OLDER_CAKE = """
from random import randint
class Cake:
    def __init__(self, pieces=None):
        self.pieces = pieces or [randint(5, 9) for _ in range(32)]
        self.taken_min = self.taken_max = None
    def prev(self, i):
        return i - 1 if i else len(self.pieces) - 1
    def is_whole(self):
        return self.taken_min is None
"""


@pytest.mark.parametrize(
    ("rules", "note"),
    [
        (STARTER["cake.py"], None),
        ("# mine\n" + STARTER["cake.py"].replace(" -> int:", ":").replace("\n", "\r\n"), None),
        (OLDER_CAKE, None),
        (STARTER["cake.py"].replace("PIECES = 32", "PIECES = 6"), "PIECES"),
        (STARTER["cake.py"].replace("index - 1", "index - 2"), "prev"),
    ],
    ids=["same", "comments", "older", "constant", "method"],
)
def test_a_changed_starter_file_is_noted(read, rules, note):
    submission = read(STARTER | {ENTRY: RIGHT, "cake.py": rules})
    assert_marks_right(submission)
    assert code(submission).keys() == STARTER.keys()
    changed = f"cake.py was changed ({note}). Marking uses the course's copy."
    assert submission.notes == ((changed,) if note else ())


@pytest.mark.parametrize("rules", [STARTER["cake.py"], OLDER_CAKE], ids=["ours", "older"])
def test_code_that_needs_its_own_rules_waits(read, rules):
    rules += "\n    def left(self):\n        return 1\n"
    assert doubt(read({ENTRY: RIGHT, "cake.py": rules})) is None
    picker = RIGHT + "\n    def more(self):\n        return self.cake.left()\n"
    assert "uses left" in doubt(read({ENTRY: picker}))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_zip_gives_the_code_or_a_doubt(tmp_path_factory, damage):
    data = bytearray(zip_bytes({zipfile.ZipInfo(ENTRY): RIGHT[:200]}))
    for at, byte in damage:
        data[at % len(data)] = byte
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(data)
    submission = read_folder(path, CAKE)
    assert doubt(submission) or code(submission) == {ENTRY: RIGHT[:200].encode()}
    assert "could not make sense" not in (doubt(submission) or "")


def test_the_kits_path_needs_no_packages(tmp_path):
    script = """
import sys, pathlib
from harness import Assignment, Calls, CodePart
from harness.intake.repairs import repairs
from harness.intake.unpack import read_folder
here = pathlib.Path(sys.argv[1])
assignment = Assignment("a", "A", [CodePart("a", "A", Calls("a.py", "f"), 1)], folder=here)
print(read_folder(here, assignment).code["a.py"].files["a.py"].decode())
"""
    write_folder(tmp_path, {"a.ipynb": notebook("def f(): pass")})
    command = [sys.executable, "-S", "-c", script, tmp_path]
    done = subprocess.run(command, cwd=SAMPLES.parents[1], capture_output=True, text=True)
    assert done.stdout.strip() == "def f(): pass", done.stderr


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("depth", [limits.FOLDER_DEPTH, limits.FOLDER_DEPTH + 1, 200])
def test_the_limit_on_folders(read, depth, packed):
    files = {"d/" * depth + ENTRY: RIGHT}
    if packed:  # the archive itself is a folder of the hand-in
        files = {"a.zip": zip_bytes({"d/" * (depth - 1) + ENTRY: RIGHT})}
    submission = read(files)
    if depth > limits.FOLDER_DEPTH:
        assert "more than 30 folders deep" in doubt(submission)
    else:
        assert_marks_right(submission)


def test_an_empty_file_waits(read):
    assert doubt(read({ENTRY: "\n"})) == "cake_picker.py is empty."
