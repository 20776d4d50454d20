"""`grade check`: the self-check on a staff install."""

import json
import random
import re
import shutil
from fractions import Fraction

import pytest
from conftest import SAMPLES, sample

from reference.cake.example import exact_totals
from reference.cake.public.withholding import may_beat_greedy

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


def test_greedy_is_shown_no_row_and_no_totals(grade, tmp_path):
    (tmp_path / "cake_picker.py").write_text(sample("untouched-greedy"))
    (tmp_path / "answers.txt").write_text("(a) 71 91 61 51 61")
    text = grade("check").stdout.rpartition("The full report")[0]
    page = (tmp_path / "reports" / "self-check.html").read_text().partition("<body>")[2]
    assert "<svg" not in page and "greedy guarantees less than best play" in text
    for said in text, page, grade("check", "--json").stdout:
        assert "could answer another part" in said
        assert not re.search(r"\b[5-9]\W+[5-9]\W+[5-9]\b|\d thick|\b1[89]3\b", said)


@pytest.mark.parametrize("name", ["ends-swapped", "lookahead-2", "wrapped-gap-slice"])
def test_a_row_that_is_shown_does_not_beat_greedy(grade, tmp_path, name):
    said = grade("check", PICKERS / name).stdout
    said += (tmp_path / "reports" / "self-check.html").read_text()
    rows = [[*map(Fraction, row.split())] for row in re.findall(r"the row ([\d ]+)", said)]
    assert rows or name == "lookahead-2"
    assert not any(exact_totals(row).beats_greedy for row in rows if len(row) % 2)


def test_withholding_agrees_with_the_judge_of_examples():
    rng = random.Random(1)
    for count in (1, 3, 5, 7, 9) * 40:
        row = tuple(rng.choices(range(5, 10), k=count))
        totals = exact_totals([*map(Fraction, row)])
        assert may_beat_greedy((5, *row), (1, count), totals.best) == totals.beats_greedy
