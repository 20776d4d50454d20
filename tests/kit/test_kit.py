"""The kit, as staff build it and as a student with a bare Python uses it."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import fork_server
import pytest
from conftest import ROOT, SAMPLES, results_in, run_grade, sample, unpack
from courses import TinyCourse

EXPECTED = json.loads((SAMPLES / "pickers" / "expected.json").read_text())
CAKE = ROOT / "reference" / "cake"
SECRET = "planted-" + "for-staff-only"
SEED = 918273645546372819
CONFIG = (
    f"seed: {SEED}\nlimits:\n  seconds: 1\nrubric:\n  cake:\n    a: 3\n    b:\n      correct: 5\n"
)
STAFF_HARNESS = (
    *("workspace/*.py", "review/*.py", "lms/*.py", "commands/*.py", "tasks/*/suite.py"),
    *("tasks/game/search.py", "tasks/game/adversary.py"),
)
WITHOUT_UNIX = """
import os, runpy, sys
for name in "fcntl resource termios pwd grp pty tty ctypes".split():
    sys.modules[name] = None
for name in "fork setuid geteuid killpg set_blocking".split():
    vars(os).pop(name, None)
sys.argv.pop(0)
try: runpy.run_path(sys.argv[0], run_name="__main__")
finally: import harness.sandbox.child, harness.sandbox.boot, harness.written.extract
"""


@pytest.fixture(scope="module")
def staff(tmp_path_factory):
    """A copy of the product with a secret in all that is staff's, and the kit that it builds."""
    home = tmp_path_factory.mktemp("staff")
    for name in ("harness", "reference"):
        shutil.copytree(ROOT / name, home / name)
    (home / "config.yaml").write_text(CONFIG)
    public = home / "reference" / "cake" / "public"
    secret = [path for pattern in STAFF_HARNESS for path in (home / "harness").glob(pattern)]
    secret += [p for p in (home / "reference").rglob("*") if p.suffix in (".py", ".md")]
    for path in [home / "config.yaml", *(path for path in secret if public not in path.parents)]:
        with path.open("a") as file:
            file.write(f"\n# {SECRET}\n")
    for stray in ("__pycache__/solution.pyc", "starter/.cake_picker.py.swp", ".git/config"):
        (public / stray).parent.mkdir(exist_ok=True)
        (public / stray).write_text(f"# {SECRET}\n")
    done = as_staff(home, "kit", "kit.zip")
    assert done.returncode == 0, done.stderr
    return home


def as_staff(home, *args):
    return run_grade(*args, cwd=home, env=os.environ | {"PYTHONPATH": str(home)})


@pytest.fixture(scope="module")
def shared_kit(staff):
    return unpack(staff / "kit.zip", staff / "unpacked")


@pytest.fixture(scope="module")
def tiny_kit(tmp_path_factory):
    course = TinyCourse(tmp_path_factory.mktemp("tiny"))
    course.configure("limits: {seconds: 1}")
    course.run("kit", "kit.zip")
    return unpack(course.home / "kit.zip", course.home / "unpacked")


@pytest.fixture
def kit(staff, tmp_path):
    return unpack(staff / "kit.zip", tmp_path / "Zoë's work")


def check(kit, *args, cwd=None, python=(), **env):
    """With no installed packages."""
    command = [sys.executable, "-S", *python, kit / "check.py", *args]
    return subprocess.run(command, cwd=cwd or kit, env=env, capture_output=True, timeout=300)


def quick_check(kit, *args):
    """The same in a fork, for a kit that many tests share and none changes."""
    if not fork_server.can_run(os.environ):
        return check(kit, *args)
    return fork_server.run_check(kit, *args, timeout=300)


def contents(data, path=""):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if name.endswith(".zip"):
                yield from contents(archive.read(name), f"{name}/")
            else:
                yield path + name, archive.read(name)


def solve(kit):
    for name in ("cake_picker.py", "answers.md"):
        shutil.copy(CAKE / name, kit)


def test_the_top_folder_holds_the_starter_and_little_else(kit):
    assert {path.name for path in kit.iterdir()} == {
        *("cake.py", "cake_io.py", "cake_app.py", "cake_picker.py"),
        *("assignment.md", "answers.md", "check.py", "pytest.ini", ".kit"),
    }
    licensed = {path.parent.name for path in (kit / ".kit/library/licences").glob("*/*")}
    packed = {path.parent.name for path in (kit / ".kit/library").glob("*/__init__.py")}
    assert licensed == packed - {"harness"}


def test_no_kit_file_holds_anything_of_the_staffs(staff):
    files = dict(contents((staff / "kit.zip").read_bytes()))
    assert any(name.endswith("main.json") for name in files)
    for word in (SECRET, str(SEED), "best_totals", "def best_response", str(staff)):
        assert [name for name, data in files.items() if word.encode() in data] == []
    assert [name for name in files if name.endswith((".pyc", ".so", ".pyd"))] == []


def test_the_practice_cakes_are_not_the_marking_cakes(staff):
    def cakes(archive):
        files = contents((staff / archive).read_bytes())
        (main,) = (json.loads(data) for name, data in files if name.endswith("b/main.json"))
        return [repr(case[3]) for case in main["cases"]["games"]]

    assert as_staff(staff, "gradescope", "marking.zip").returncode == 0
    practice, marking = cakes("kit.zip"), cakes("marking.zip")
    assert len(practice) == len(marking) and set(practice).isdisjoint(marking)


@pytest.mark.parametrize("name", EXPECTED)
def test_it_agrees_with_the_tutors(shared_kit, name, tmp_path):
    args = shared_kit, SAMPLES / "pickers" / name, "--json"
    if "numpy" in name:
        for folder in Path(find_spec("numpy").origin).parents[1].glob("numpy*"):
            (tmp_path / folder.name).symlink_to(folder)
        done = check(*args, PYTHONPATH=str(tmp_path))
    else:
        done = quick_check(*args)
    found, expected = json.loads(done.stdout), EXPECTED[name]
    verdicts = expected["verdict"]
    assert found["verdict"] in (verdicts if isinstance(verdicts, list) else [verdicts])
    assert found["growth"] == expected["growth"]
    assert done.returncode == (0 if expected["growth"] == "polynomial" else 1)


def test_the_starter_fails_with_a_page_and_no_row(kit):
    done = check(kit, cwd=kit.parent)
    text = done.stdout.decode()
    assert done.returncode == 1
    assert "FAIL  Every move is a best move" in text
    assert "still greedy" in text and "Expected mark: 0 of 7" in text
    assert text.count("No answer to this part was found") == 3
    page = (kit / "self-check.html").read_text()
    assert "still greedy" in page and SECRET not in page and "check.py" not in page
    for said in text, page.partition("<body>")[2], check(kit, "--json").stdout.decode():
        assert not re.search(r"\b[5-9]\W+[5-9]\W+[5-9]\b|\d thick|<svg", said)


def test_another_fault_is_shown_with_a_picture_and_played_on(kit):
    (kit / "cake_picker.py").write_text(sample("ends-swapped"))
    assert re.search(r"your code faces: the row [5-9] [5-9] [5-9]\n", check(kit).stdout.decode())
    page = (kit / "self-check.html").read_text()
    assert "<svg" in page and "How it ends after the better move" in page


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp932"])
def test_a_right_answer_passes_on_any_console(kit, encoding):
    solve(kit)
    (kit / "argparse.py").write_text("raise SystemExit('the check imported a file of the student')")
    done = check(kit, PYTHONIOENCODING=encoding, LC_ALL="C", PYTHONUTF8="0")
    text = done.stdout.decode(encoding)
    assert done.returncode == 0, done.stderr
    assert "Expected mark: 7 of 7" in text and "Expected mark: 3 of 3" in text
    assert "Read from answers.md. Facing 7 9 6 5 6" in text and "O(n^2)" in text


def test_it_needs_nothing_that_only_unix_has(kit):
    solve(kit)
    done = check(kit, python=("-c", WITHOUT_UNIX))
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_old_python_is_told_so(kit):
    old = "import runpy, sys; sys.version_info = 3, 9; runpy.run_path(sys.argv[1], {}, '__main__')"
    done = check(kit, python=("-c", old))
    assert done.returncode == 2
    assert b"needs Python 3.11 or later, and this is Python 3.9" in done.stderr


def test_a_folder_copied_without_the_hidden_part_is_told_so(kit):
    shutil.rmtree(kit / ".kit")
    assert b"Unpack the whole zip" in check(kit).stderr


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True:\n  n = 1", "had not finished after"),
        ("import threading; threading.Event().wait(20)", "did nothing for"),
        ("input()", "waited for input()"),
        ("import os; os._exit(3)", "exit status 3"),
        ("open('../debug.log', 'w')", "change debug.log, outside its working folder"),
        ("import numpy", "pip install numpy"),
        ("raise ValueError('\\x1b[2J')", "ValueError: \\x1b[2J"),
    ],
)
@pytest.mark.parametrize("has_fork", [True, False])
def test_misbehaviour_is_one_clear_failure(tiny_kit, tmp_path, body, said, has_fork):
    (tmp_path / "double.py").write_text(f"def double(n):\n {body}\n")
    if has_fork:
        done = quick_check(tiny_kit, tmp_path)
    else:
        done = check(tiny_kit, tmp_path, python=("-c", WITHOUT_UNIX))
    assert (done.returncode, done.stderr) == (1, b"")
    assert said in done.stdout.decode() and b"\x1b" not in done.stdout


@pytest.mark.parametrize("form", ["pdf", "word-equation"])
def test_it_reads_an_example_from_a_document(shared_kit, form):
    found = json.loads(check(shared_kit, SAMPLES / "answers" / form, "--json").stdout)
    assert found["parts"]["a"]["mark"] == 3


def test_pytest_runs_the_same_checks(kit):
    def run():
        command = [sys.executable, "-m", "pytest", "-q"]
        return subprocess.run(command, cwd=kit, capture_output=True, text=True, timeout=300)

    done = run()
    assert "1 failed, 3 passed, 1 skipped" in done.stdout
    assert "Where it goes wrong" in done.stdout
    solve(kit)
    assert "5 passed" in run().stdout


def test_a_whole_kit_folder_is_marked_as_the_students_own_work(staff, kit, tmp_path):
    """Its page still quotes a right example, which the student has since deleted."""
    form = (kit / "answers.md").read_bytes()
    solve(kit)
    assert check(kit).returncode == 0
    shutil.make_archive(tmp_path / "class" / "zipped", "zip", kit.parent)
    (kit / "answers.md").write_bytes(form)
    (kit / "cake_picker.py").write_text(sample("ends-swapped"))
    shutil.copytree(kit, tmp_path / "class" / "folder")
    assert json.loads(check(kit, "--json").stdout)["parts"]["a"]["suggested"] == 0

    done = as_staff(staff, tmp_path / "class", "--reports", tmp_path / "reports", "--jobs", 1)
    assert done.returncode == 0, done.stderr
    results = results_in(tmp_path / "reports")
    assert [results["zipped"]["parts"][part]["mark"] for part in "ab"] == [3, 7]
    assert results["folder"]["verdict"] == "suboptimal"
    assert [results["folder"]["parts"][part]["suggested"] for part in "acd"] == [0, 0, 0]
    pages = [page.read_text() for page in (tmp_path / "reports" / "students").iterdir()]
    assert len(pages) == 2
    assert not any(word in page for page in pages for word in (SECRET, str(SEED), "referee.py"))
