"""One assignment with every kind of task, marked once on hand-ins that each try one thing."""

import json
import subprocess
import sys
import zipfile

import pytest
from conftest import unpack, write_files
from every_task import HAND_INS, MODEL

from harness.tasks.compared.suite import MOVES_PER_CASE


@pytest.fixture
def results(week):
    return week.results


def outcome(results, id, label):
    part = results[id]["parts"][label]
    return part["verdict"], part["mark"], part["suggested"]


def test_the_model_gets_every_point(results):
    assert results["model"]["total"] == results["model"]["out_of"] == 38
    assert results["model"]["parts"]["repeat"]["moves_judged"] >= 1000 // MOVES_PER_CASE


def test_the_starter_is_settled_at_nothing(results):
    assert {part["mark"] for part in results["starter"]["parts"].values()} == {0}


@pytest.mark.parametrize(
    ("label", "mark"),
    [("sort", 6), ("repeat", 4), ("most", 4), ("halves", 4), ("total", 4)],
)
def test_other_right_ways_get_every_point(results, label, mark):
    assert results["other-ways"]["parts"][label]["mark"] == mark


@pytest.mark.parametrize("id", ["slow", "slow-in-c"])
def test_quadratic_code_loses_only_the_points_for_growth(results, id):
    assert outcome(results, id, "sort") == ("correct", 4, 4)
    assert results[id]["parts"]["sort"]["within"] is False


def test_a_loop_a_missing_name_and_a_missing_file_each_cost_one_part(results):
    assert outcome(results, "slow", "repeat") == ("timeout", None, None)
    assert results["slow"]["parts"]["most"]["diagnosis"] == "missing-name"
    assert results["slow"]["parts"]["total"]["verdict"] == "no-submission"
    assert results["slow"]["verdict"] == "timeout"  # the first part that fails


def test_a_forbidden_name_waits_with_its_line(results):
    assert outcome(results, "faulty", "sort") == ("forbidden", None, None)
    assert results["faulty"]["parts"]["sort"]["failure"]["line"] == 5


@pytest.mark.parametrize(
    ("id", "label", "said"),
    [
        ("faulty", "repeat", "has_repeat([]) returned 0, not False."),
        ("faulty", "most", "place_of_most([]) returned 'first', and should raise ValueError."),
        ("faulty", "halves", "halves(1) returned [8.673617379884035e-19], not [8.88"),
        ("faulty", "heap", "heap.pop() returned"),
        ("faulty", "total", "With the input “0”, your code printed “The total is 0”, not “0”."),
        ("tampers", "sort", "left its arguments as [], and should leave them as [0]."),
        ("tampers", "halves", "halves(0) returned <object object>, not []."),
    ],
)
def test_a_wrong_answer_is_told_on_the_smallest_case(results, id, label, said):
    part = results[id]["parts"][label]
    assert part["verdict"] == "wrong-answer"
    assert said in part["failure"]["message"]
    assert (part["mark"] or 0) < 4


def test_a_fixed_answer_earns_nothing_by_its_score(results):
    part = results["tampers"]["parts"]["repeat"]
    assert (part["mark"], part["suggested"], part["mend"]) == (None, None, None)


def test_losing_on_purpose_is_not_optimal(results):
    part = results["faulty"]["parts"]["game"]
    assert part["verdict"] == "suboptimal"
    assert part["failure"]["worth"] < part["failure"]["best_worth"]
    assert len(part["failure"]["moves"][-1]) == 2


def test_each_test_has_an_equal_share(results):
    assert outcome(results, "faulty", "hidden") == ("crash", 3, 3)
    assert results["faulty"]["parts"]["shown"]["mark"] == 1


def test_nothing_of_a_hidden_test_reaches_the_page(week):
    page = (week.home / "reports/students/faulty.html").read_text()
    assert "hidden test 4 of 4" in page
    assert "test_many" in page
    assert "7351" not in page
    assert "secret_amounts" not in page


@pytest.mark.parametrize("label", ["hidden", "shown"])
def test_tampering_waits_with_no_suggestion(results, label):
    assert outcome(results, "tampers", label)[1:] == (None, None)


def test_the_kit_checks_every_part_and_holds_nothing_of_the_staffs(week_kit, tmp_path):
    kit = unpack(week_kit, tmp_path)
    assert (kit / ".kit/library/suites.zip").stat().st_size < 2e6  # the games share one key
    with zipfile.ZipFile(week_kit) as archive:
        names = archive.namelist()
        everything = b"".join(map(archive.read, names))
    with zipfile.ZipFile(next(tmp_path.rglob("suites.zip"))) as suites:
        everything += b"".join(map(suites.read, suites.namelist()))
    assert b"secret_amounts" not in everything
    assert b"left[i] <= right[j]" not in everything
    assert not [name for name in names if name.endswith(("game/search.py", "/week/assignment.py"))]
    write_files(kit, {**MODEL, **HAND_INS["slow"], "total.py": "print(0)"})
    command = [sys.executable, "-IS", "check.py", "--json"]
    done = subprocess.run(command, cwd=kit, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    marks = {label: part["mark"] for label, part in json.loads(done.stdout)["parts"].items()}
    assert (marks["sort"], marks["shown"], marks["game"], marks["hidden"]) == (4, 2, 4, None)
    assert not marks["total"]
