"""The listings in docs/test-suites.md, under the marker, the kit and the Gradescope bundle."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from conftest import ROOT, mark_class, needs_linux, run_grade, unpack, write_files

MANUAL = (ROOT / "docs" / "test-suites.md").read_text(encoding="utf-8")
LISTINGS = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", MANUAL, re.DOTALL))
MODEL = LISTINGS["week4/stats.py"]
CODE = re.sub(r'    """.*?"""\n', "", MODEL, flags=re.DOTALL)
NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {},
    "cells": [
        {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": 1, "source": text}
        for text in (CODE, "mean([3])")
    ],
}
HAND_INS = {
    "right": CODE,
    "notebook": {"stats.ipynb": json.dumps(NOTEBOOK)},
    "experiment": {"stats.ipynb": json.dumps(NOTEBOOK).replace("mean([3])", "mean = max")},
    "faulty": CODE.replace('","', '" "').replace("== most})", "== most})[:1]").replace("/", "//"),
    "last-mode": CODE.replace("sorted(", "[numbers[-1]] or sorted("),
    "missing": CODE.replace("def modes", "def mode"),
    "colon": CODE.replace("def mean(numbers):", "def mean(numbers)"),
    "asks": f"{CODE}\nprint(mean([int(input())]))\n",
}


def course(home, more=None):
    files = {**LISTINGS, "week4/public/assignment.md": "Do it.", **(more or {})}
    write_files(home, {**files, "config.yaml": "seed: 1\nassignment: week4\n"})
    return home


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return course(tmp_path_factory.mktemp("manual"))


@pytest.fixture(scope="module")
def parts(home):
    return {id: row["parts"] for id, row in mark_class(home, HAND_INS, entry="stats.py").items()}


def marks(parts):
    return [part["mark"] for part in parts.values()]


@pytest.mark.parametrize("id", ["right", "notebook"])
def test_right_code_is_settled_at_full_marks(parts, id):
    assert marks(parts[id]) == [4, 2, 10]


def test_a_notebook_that_fails_waits_for_the_parts_that_it_fails(parts):
    assert marks(parts["experiment"]) == [None, None, 10]
    assert "may be experiments" in parts["experiment"]["a"]["doubt"]


def test_the_mark_is_the_weighted_share(parts):
    assert marks(parts["faulty"]) == [1, 1, 6]
    assert parts["faulty"]["a"]["failed_tests"] == ["tests/test_stats.py::test_save"]
    assert "scores 4 of 8 in hidden test 2 of 2" in parts["faulty"]["c"]["summary"]


def test_a_zero_waits_and_only_a_visible_test_is_told(home, parts):
    part = parts["last-mode"]["c"]
    assert (part["mark"], part["suggested"]) == (None, None)
    page = (home / "reports/students/last-mode.html").read_text()
    assert "Modes::test_one: Lists differ: [2] != [5]" in page
    assert "test_several" not in page


def test_hidden_doctests_are_named_by_their_function_alone(parts):
    assert "fails the hidden examples for mean. It passed 1 of 2" in parts["faulty"]["b"]["summary"]


@pytest.mark.parametrize(("label", "mark"), [("b", 1), ("c", None)])
def test_a_missing_function_is_named(parts, label, mark):
    part = parts["missing"][label]
    assert (part["diagnosis"], part["mark"]) == ("missing-name", mark)
    assert "stats.py does not define modes" in part["summary"]


def test_a_slip_in_syntax_is_shown_and_its_mend_earns_a_share(parts):
    part = parts["colon"]["a"]
    assert (part["verdict"], part["failure"]["line"], part["suggested"]) == ("load-error", 1, 3)
    assert not part["mend"]["is_guess"]


def test_input_outside_any_function_is_named(parts):
    assert (parts["asks"]["a"]["diagnosis"], parts["asks"]["a"]["mark"]) == ("asks-for-input", None)


@needs_linux
def test_the_gradescope_bundle_gives_the_same_marks(home, parts, tmp_path):
    assert run_grade("gradescope", tmp_path / "bundle.zip", cwd=home).returncode == 0
    unpack(tmp_path / "bundle.zip", tmp_path / "source")
    shutil.copytree(home / "class/faulty", tmp_path / "submission")
    env = os.environ | {"MARKER_HOME": sys.prefix}
    subprocess.run(
        ["bash", "source/run_autograder"], cwd=tmp_path, env=env, timeout=300, check=True
    )
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert [test["score"] for test in results["tests"]] == marks(parts["faulty"])


def test_the_kit_gives_the_same_marks_once_the_tests_are_public(parts, tmp_path):
    starter = re.sub(r"    (most|return|path).*", "    pass", MODEL)
    home = course(tmp_path, {"week4/public/starter/stats.py": starter})
    for name in ("tests", "test_modes.py"):
        shutil.move(home / "week4" / name, home / "week4/public")
    done = run_grade("kit", "kit.zip", cwd=home)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(home / "kit.zip") as archive:
        assert "week4-kit/tests/test_stats.py" in archive.namelist()
    kit = unpack(home / "kit.zip", home / "kit")
    (kit / "stats.py").write_text(HAND_INS["faulty"])
    command = [sys.executable, "-IS", "check.py", "--json"]
    done = subprocess.run(command, cwd=kit, capture_output=True, text=True)
    assert marks(json.loads(done.stdout)["parts"]) == marks(parts["faulty"])
    assert "mean([1, 2]) gives 1, not 1.5" in done.stdout


def test_a_self_check_of_hidden_tests_says_only_what_it_knows(home, tmp_path):
    def check(name):
        write_files(tmp_path, {f"{name}/stats.py": HAND_INS[name]})
        return run_grade("check", tmp_path / name, "--reports", tmp_path, cwd=home).stdout

    assert "Expected mark: decided by the hidden tests, out of 10" in check("right")
    said = check("colon")
    assert "SyntaxError" in said and "not when the same case was run again" not in said


def test_no_kit_is_built_with_a_hidden_test_in_public(tmp_path):
    text = LISTINGS["week4/test_modes.py"].replace('"visible"', '"hidden"')
    home = course(tmp_path, {"week4/public/test_modes.py": text})
    (home / "week4/test_modes.py").unlink()
    done = run_grade("kit", "kit.zip", cwd=home)
    assert done.returncode == 2 and "@visibility" in done.stderr
    assert not (home / "kit.zip").exists()


def test_a_score_of_0_that_the_test_sets_is_told_and_waits(tmp_path):
    text = LISTINGS["week4/test_modes.py"].replace("@weight(2)", "@weight(0)")
    home = course(tmp_path, {"week4/test_modes.py": text})
    (row,) = mark_class(
        home, {"one": CODE.replace("sorted(", "[5] or sorted(")}, entry="stats.py"
    ).values()
    assert row["parts"]["c"]["mark"] is None and "scores 0 of 8" in row["parts"]["c"]["reason"]
