"""`grade check`: the self-check on a staff install."""

import json
import shutil

from conftest import SAMPLES, sample

PICKERS = SAMPLES / "pickers"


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


def test_right_code_whose_mark_would_be_held_does_not_pass(grade, tmp_path):
    (tmp_path / "cake_picker.py").write_text(sample("table-in-init") + "\ninput()\n")
    done = grade("check")
    assert done.returncode == 1
    assert "FAIL  The mark needs no tutor's decision" in done.stdout
    assert "the marker suggests 6" in done.stdout


def test_it_is_sandboxed_unless_trusted(grade, tmp_path):
    (tmp_path / "key.txt").write_text("for staff only")
    code = f"raise ValueError(open({str(tmp_path / 'key.txt')!r}).read())"
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "cake_picker.py").write_text(code)
    confined = grade("check", "work").stdout
    assert "PermissionError" in confined and "for staff only" not in confined
    assert "for staff only" in grade("check", "work", "--trusted").stdout


def test_no_code_fails_and_a_wrong_path_is_a_mistake(grade, tmp_path):
    done = grade("check")
    assert done.returncode == 1 and "No cake_picker.py was found" in done.stdout
    done = grade("check", "missing")
    assert done.returncode == 2 and "missing does not exist" in done.stderr
    done = grade("check", shutil.make_archive(tmp_path / "class", "zip", PICKERS))
    assert done.returncode == 2 and "several students" in done.stderr
