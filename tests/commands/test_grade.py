"""The main command: repeatable, resumable, and tidy however it ends."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from conftest import (
    GRADE,
    ROOT,
    fix_seed,
    launch_grade,
    mark_class,
    needs_posix,
    results_in,
    run_grade,
)
from courses import DOUBLES, TinyCourse


def test_the_demonstration_class_is_marked_the_same_at_any_jobs(tmp_path):
    fix_seed(tmp_path)
    for jobs in (1, 3):  # each launch has its own hash seed too
        done = launch_grade(ROOT / "submissions", "--jobs", jobs, "--reports", jobs, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    results = results_in(tmp_path / "1")
    assert results == results_in(tmp_path / "3")
    marks = [r["parts"]["b"]["mark"] for r in results.values()]
    assert marks == [6, 6, 4, 0, 3, 1, None, 3, 6, 6, None]
    assert results["s1011"]["parts"]["b"]["suggested"] == 6
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["1", "3", "config.yaml"]


@needs_posix
@pytest.mark.parametrize(
    ("jobs", "name"), [(1, "SIGINT"), (2, "SIGINT"), (2, "SIGTERM"), (2, "SIGKILL")]
)
def test_an_interrupted_run_leaves_nothing_behind_and_resumes(tmp_path, jobs, name):
    how = getattr(signal, name)
    stuck = "import threading\nthreading.Event().wait(60)"
    course = TinyCourse(tmp_path)
    course.configure("limits: {seconds: 50}")
    for id, source in {"a": DOUBLES, "b": stuck, "c": f"{stuck}\nx = 1"}.items():
        course.write(f"class/{id}/double.py", source)
    (tmp_path / "scratch").mkdir()
    env = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    run = psutil.Popen(
        [GRADE, "class", "--jobs", str(jobs)],
        cwd=tmp_path,
        env=env,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        while not (tmp_path / "reports/.grade/staged/records/a.json").exists():
            assert run.poll() is None
            time.sleep(0.05)
        time.sleep(0.5)
        family = run.children(recursive=True)
        os.killpg(run.pid, how) if how == signal.SIGINT else run.send_signal(how)
        complaint = run.communicate(timeout=40)[1]
    finally:
        if run.poll() is None:
            run.kill()
    assert family
    assert b"Traceback" not in complaint
    _, alive = psutil.wait_procs(family, timeout=10 if how == signal.SIGKILL else 0)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
    assert [path.name for path in (tmp_path / "reports").iterdir()] == [".grade"]
    assert any((tmp_path / "scratch").iterdir()) == (how == signal.SIGKILL)
    assert run.returncode == (-how if how == signal.SIGKILL else 130)
    for id in "bc":
        course.write(f"class/{id}/double.py", "x =")
    assert "1 of them unchanged" in run_grade("class", cwd=tmp_path, env=env).stdout
    assert not list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["nowhere"],
        [".", "--jobs", "0"],
        [".", "--config", "x"],
        [".", "--nope"],
        ["mark", "s", "a", "1"],
    ],
)
def test_a_users_mistake_is_one_line(grade, words):
    done = grade(*words)
    assert (done.returncode, done.stderr.count("\n"), done.stdout) == (2, 1, "")


def test_a_mistyped_command_is_named_unless_a_class_has_that_name(grade, tmp_path):
    assert "Did you mean `grade review`?" in grade("revew").stderr
    (tmp_path / "revew").mkdir()
    assert "holds no hand-ins" in grade("revew").stderr


def test_the_summary_tells_the_tutor_whose_mark_waits_and_what_was_meant(tmp_path):
    course = TinyCourse(tmp_path)
    course.configure()
    course.write("class/Ada Example_7_assignsubmission_file/double.py", f"{DOUBLES}\ninput()\n")
    (line,) = [line for line in course.run("class").splitlines() if "waits for" in line]
    assert line.startswith("(b) waits for 7 (Ada Example): ")
    assert "the code waited for input()" in line
    assert line.endswith("After a small repair: correct.")


def test_a_class_that_may_be_for_another_assignment_is_pointed_out(tmp_path):
    course = TinyCourse(tmp_path)
    course.configure()
    course.write("class/ann/sorts.py", "def merge_sort(items): pass")
    course.write("class/cat/count.py", "import sys\nopen(sys.argv[1])")
    assert "name it with --assignment" in course.run("class")
    course.write("class/bob/double.py", DOUBLES)
    assert "name it with --assignment" not in course.run("class")


def test_names_stay_text_in_the_terminal(tmp_path):
    course = TinyCourse(tmp_path)
    course.configure()
    course.write("class/s\x1b[2J/double.py", "raise Exception('\\x1b[31m')")
    said = course.run("class")
    assert "\x1b" not in said
    assert "\\x1b[31m" in said


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", GRADE, "--help"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "grade review" in done.stdout
    assert "harness.commands.cli" in loaded
    assert not loaded & {"pygame", "hypothesis", "flask"}


def test_no_zero_is_suggested_for_work_that_nobody_has_seen(tmp_path):
    (tmp_path / "class/empty").mkdir(parents=True)
    hand_ins = {
        "archive": {"work.rar": "Rar!\x1a\x07"},
        "damaged": {"work.zip": "PK\x03\x04 and no more"},
        "pasted": {"work.html": "<p>My code is in the picture.</p>"},
    }
    results = mark_class(tmp_path, hand_ins)
    suggested = {id: [p["suggested"] for p in r["parts"].values()] for id, r in results.items()}
    assert suggested["empty"] == [0, 0, 0, 0]
    assert suggested["archive"] == suggested["damaged"] == [None] * 4
    assert suggested["pasted"][1] is None
