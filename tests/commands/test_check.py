"""`grade check`: the self-check on a staff install."""

import json
import shutil

import pytest
from conftest import SAMPLES, sample
from courses import DOUBLES, TinyCourse

PICKERS = SAMPLES / "pickers"


@pytest.fixture
def tiny(tmp_path):
    course = TinyCourse(tmp_path)
    course.configure()
    return course


def test_it_checks_the_current_folder_and_never_reads_its_own_page(grade, tmp_path):
    (tmp_path / "cake_picker.py").write_text(sample("table-in-init"))
    (tmp_path / "answers.txt").write_text("(a) 7, 9, 6, 5, 6: 18 against 19")
    done = grade("check")
    assert done.returncode == 0, done.stdout
    assert "Expected mark: 6 of 6" in done.stdout and "Expected mark: 2 of 2" in done.stdout
    assert "Self-check" in (tmp_path / "reports" / "self-check.html").read_text()
    (tmp_path / "answers.txt").unlink()
    assert json.loads(grade("check", "--json").stdout)["parts"]["a"]["mark"] is None


def test_right_but_exponential_code_does_not_pass(grade):
    done = grade("check", PICKERS / "plain-recursion" / "cake_picker.py")
    assert done.returncode == 1
    assert "pass  Every move is a best move" in done.stdout
    assert "FAIL  The work grows polynomially" in done.stdout
    assert "Expected mark: 4 of 6" in done.stdout


def test_right_code_whose_mark_would_be_held_does_not_pass(grade, tiny):
    tiny.write("work/double.py", f"{DOUBLES}\ninput()\n")
    done = grade("check", "work")
    assert done.returncode == 1
    assert "FAIL  The mark needs no tutor's decision" in done.stdout
    assert "the marker suggests 6" in done.stdout


def test_it_is_sandboxed_unless_trusted(grade, tiny):
    key = tiny.write("key.txt", "for staff only")
    tiny.write("work/double.py", f"raise ValueError(open({str(key)!r}).read())")
    confined = grade("check", "work").stdout
    assert "PermissionError" in confined and "for staff only" not in confined
    assert "for staff only" in grade("check", "work", "--trusted").stdout


def test_no_code_fails_and_a_wrong_path_is_a_mistake(grade, tiny):
    (tiny.home / "empty").mkdir()
    done = grade("check", "empty")
    assert done.returncode == 1 and "No double.py was found" in done.stdout
    done = grade("check", "missing")
    assert done.returncode == 2 and "missing does not exist" in done.stderr
    for id in "s1", "s2", "s3", "s4":
        tiny.write(f"class/{id}/double.py", DOUBLES)
    done = grade("check", shutil.make_archive(tiny.home / "class", "zip", tiny.home / "class"))
    assert done.returncode == 2 and "several students" in done.stderr
