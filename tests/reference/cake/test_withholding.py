"""The self-check shows no row that would answer part (a)."""

import random
import re
from fractions import Fraction

import pytest
from conftest import SAMPLES, sample

from reference.cake.example import exact_totals
from reference.cake.public.withholding import may_beat_greedy

PICKERS = SAMPLES / "pickers"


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
    assert rows
    assert not any(exact_totals(row).beats_greedy for row in rows if len(row) % 2)


def test_withholding_agrees_with_the_judge_of_examples():
    rng = random.Random(1)
    for count in (1, 3, 5, 7, 9) * 40:
        row = tuple(rng.choices(range(5, 10), k=count))
        totals = exact_totals([*map(Fraction, row)])
        assert may_beat_greedy((5, *row), (1, count), totals.best) == totals.beats_greedy
