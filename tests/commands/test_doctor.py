"""A fault in our own set-up stops the command with its remedy, and `grade doctor` finds it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import HAS_SANDBOX, needs_linux, run_grade, unpack, write_files

SEED = 918273645546372819
RIGHT = "def double(n):\n    return 2 * n\n"
COURSE = {
    "week/assignment.py": """
        from harness import Assignment, Calls, CodePart
        task = Calls("double.py", "double", [(1,), (2,), (5,)])
        ASSIGNMENT = Assignment("week", "A week", [CodePart("a", "Double", task, 2, 0)])
    """,
    "week/double.py": RIGHT,
    "week/public/assignment.md": "Double the number.\n",
    "week/public/starter/double.py": "def double(n):\n    pass\n",
    "config.yaml": f"assignment: week\nseed: {SEED}\npackages: [toolbox]\n",
    "class/ada/double.py": RIGHT,
    "class/grace/double.py": f"import toolbox\n{RIGHT}",
}


@pytest.fixture
def course(tmp_path):
    """Runs `grade` where the course allows a package, toolbox, with the given source."""

    def run(toolbox, *args, **files):
        write_files(tmp_path, COURSE | {"site/toolbox/__init__.py": toolbox} | files)
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return run_grade(*args, cwd=tmp_path, env=env)

    return run


def marks(home):
    rows = json.loads((home / "reports" / "results.json").read_text())["submissions"]
    return {row["id"]: row["parts"]["a"]["mark"] for row in rows}


def test_a_sound_machine_passes_and_the_report_keeps_secrets(course, tmp_path):
    done = course("", "doctor")
    assert done.returncode == 0, done.stdout
    assert "FAIL" not in done.stdout and "pass  The model answer" in done.stdout
    assert all(f"pass  {name} can be" in done.stdout for name in ("numpy", "pygame", "toolbox"))
    assert ("pass  The sandbox holds" in done.stdout) == HAS_SANDBOX
    assert ("processor time" in done.stdout) == HAS_SANDBOX
    assert sys.version.split()[0] in done.stdout
    assert not any(secret in done.stdout for secret in (str(SEED), "grace", f"{Path.home()}/"))
    assert {path.name for path in tmp_path.iterdir()} == {"week", "config.yaml", "class", "site"}


def test_the_doctor_reports_every_fault(course):
    model = {"week/double.py": "def double(n):\n    return n / 0\n"}
    done = course("raise KeyError('HOME')", "doctor", **model)
    assert done.returncode == 1
    assert "FAIL  toolbox can be imported" in done.stdout and "KeyError: 'HOME'" in done.stdout
    assert "FAIL  The model answer" in done.stdout and "ZeroDivisionError" in done.stdout
    assert "pass  numpy" in done.stdout


def test_the_doctor_describes_the_machine_even_if_nothing_loads(course):
    done = course("", "doctor", "--assignment", "nowhere")
    assert done.returncode == 1
    assert "Python:" in done.stdout and "There is no assignment 'nowhere'" in done.stdout


@pytest.mark.parametrize(
    ("toolbox", "options", "says"),
    [
        ("raise KeyError('HOME')", ["--jobs", "2"], "KeyError: 'HOME'"),
        ("raise KeyError('HOME')", ["--jobs", "1", "--trusted"], "KeyError: 'HOME'"),
        ("import os; os._exit(3)", ["--jobs", "1"], "it crashed"),
        ("raise MemoryError", ["--jobs", "1"], "ran out of memory"),
    ],
)
def test_a_broken_package_stops_the_marking(course, tmp_path, toolbox, options, says):
    done = course(toolbox, "class", *options)
    assert done.returncode == 2
    assert says in done.stderr and "install toolbox again" in done.stderr
    assert not (tmp_path / "reports" / "results.json").exists()


def test_a_student_cannot_stop_the_class_by_breaking_an_import(course, tmp_path):
    own = {
        "class/bo/double.py": f"import toolbox\n{RIGHT}",
        "class/bo/fractions.py": "raise ValueError('mine')",
        "class/cy/double.py": f"import toolbox.nothing\n{RIGHT}",
    }
    done = course("import fractions", "class", "--jobs", "1", **own)
    assert done.returncode == 0, done.stderr
    assert marks(tmp_path) == {"ada": 2, "grace": 2, "bo": None, "cy": None}


def test_a_slow_import_is_not_the_students_time(course, tmp_path):
    config = {"config.yaml": COURSE["config.yaml"] + "limits: {seconds: 0.5}\n"}
    slow = "import threading; threading.Event().wait(1.2)"
    assert course(slow, "class", "--jobs", "1", **config).returncode == 0
    assert marks(tmp_path) == {"ada": 2, "grace": 2}


def test_the_kit_has_a_path_for_pygame_and_blames_no_student_for_a_package(course, tmp_path):
    as_pygame_on_windows = "import os; os.environ['PATH'] = os.environ['PATH'] + ';here'"
    assert course(as_pygame_on_windows, "kit", "kit.zip").returncode == 0
    script = unpack(tmp_path / "kit.zip", tmp_path / "kit") / "check.py"
    script.with_name("double.py").write_text(COURSE["class/grace/double.py"])
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}

    def check():
        return subprocess.run([sys.executable, script], env=env, capture_output=True, text=True)

    assert check().returncode == 0
    write_files(tmp_path, {"site/toolbox/__init__.py": "raise OSError('no such DLL')"})
    done = check()
    assert done.returncode == 2 and "FAIL" not in done.stdout
    assert "no such DLL" in done.stderr and "install toolbox again" in done.stderr


# On 9p a rule is accepted, and then matches nothing.
LANDLOCK_ON_9P = """
import os, sys
sys.path.remove(os.path.dirname(__file__))
del sys.modules["landlock"]
import landlock
allow = landlock.Ruleset.allow
landlock.Ruleset.allow = lambda self, *paths, **rules: allow(
    self, *[path for path in paths if {drive!r} not in str(path)], **rules
)
"""


@needs_linux
@pytest.mark.parametrize("drive", ["site-packages/numpy", "grade-scratch-"])
def test_a_drive_where_the_rules_do_not_hold_stops_the_marking(course, tmp_path, drive):
    done = course("", "class", **{"site/landlock.py": LANDLOCK_ON_9P.format(drive=drive)})
    assert done.returncode == 2
    assert "Permission denied" in done.stderr and "/mnt/c in WSL2" in done.stderr
    assert not (tmp_path / "reports" / "results.json").exists()


@needs_linux
def test_pytest_can_be_imported_by_nobody_on_gradescope(course, tmp_path):
    """It is packed in a folder that only root may read."""
    if os.geteuid() != 0:
        pytest.skip("only root can become nobody")
    if not all(folder.stat().st_mode & 1 for folder in Path(os.__file__).parents):
        pytest.skip("this Python is where only root may look")
    tests = {
        "config.yaml": f"assignment: week\nseed: {SEED}\n",
        "week/assignment.py": """
            from harness import Assignment, CodePart, Tests
            task = Tests("double.py", "test_double.py")
            ASSIGNMENT = Assignment("week", "A week", [CodePart("a", "Double", task, 2, 0)])
        """,
        "week/test_double.py": "from double import *\ndef test_two():\n    assert double(2) == 4\n",
    }
    assert course("", "gradescope", "bundle.zip", **tests).returncode == 0
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        shutil.unpack_archive(tmp_path / "bundle.zip", root / "source")
        write_files(root, {"submission/double.py": RIGHT, "old/landlock.py": "raise OSError"})
        env = os.environ | {"MARKER_HOME": sys.prefix, "PYTHONPATH": str(root / "old")}
        command = ["bash", root / "source" / "run_autograder"]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert "Confinement: account" in done.stdout and "(a) 2 of 2" in done.stdout, done.stderr
