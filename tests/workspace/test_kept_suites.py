"""A suite is built once for many runs, and identical code is judged once for many students."""

import pytest
from conftest import mark_class, write_files

ASSIGNMENT = """
from harness import Assignment, Calls, CodePart
from .public.checks import agrees

def numbers(rng, size):
    with open({log!r}, "a") as log:
        log.write("built\\n")
    return [(number,) for number in range(10 * size, 10 * size + 10)]

TASK = Calls("work.py", "double", numbers, check=agrees)
ASSIGNMENT = Assignment("own", "Own", [CodePart("a", "A", TASK, 4)])
"""
CHECKS = """
def agrees(args, got, expected):
    if got == 154.25:
        with open({log!r}, "a") as log:
            log.write("judged\\n")
    return abs(got - expected) < 0.5
"""
RIGHT = "def double(n):\n    return n + n\n"
SLIP = "def double(n):\n    total = n - n\n    return total\n"


@pytest.fixture
def log(tmp_path):
    log = tmp_path / "log.txt"
    files = {"own/assignment.py": ASSIGNMENT, "own/public/checks.py": CHECKS}
    write_files(tmp_path, {name: text.format(log=str(log)) for name, text in files.items()})
    write_files(tmp_path, {"own/work.py": RIGHT, "config.yaml": "seed: 1\nassignment: own\n"})
    return log


def test_a_suite_is_built_again_only_if_it_is_damaged_or_out_of_date(tmp_path, log):
    def builds_for(id):
        log.write_text("")
        results = mark_class(tmp_path, {id: SLIP}, entry="work.py")
        return "built" in log.read_text(), results[id]["parts"]

    built, first = builds_for("ann")
    assert built and first["a"]["mark"] == 3
    assert builds_for("bob") == (False, first)
    kept = tmp_path / "reports/.grade/suites.zip"
    kept.write_bytes(kept.read_bytes()[:150] + bytes(20) + kept.read_bytes()[170:])
    assert builds_for("cyd") == (True, first)
    (tmp_path / "own/work.py").write_text(RIGHT.replace("n + n", "n - n + 1"))
    built, changed = builds_for("dee")
    assert built and changed["a"]["failure"]["best"] == ["1"]


def test_identical_code_is_judged_once_and_each_mend_names_its_own_file(tmp_path, log):
    floats = RIGHT.replace("n + n", "2 * n + 0.25")
    hand_ins = {"ann": floats, "bob": floats, "cyd": SLIP, "dee": {"week/work.py": SLIP}}
    results = mark_class(tmp_path, hand_ins, entry="work.py")
    assert [row["total"] for row in results.values()] == [4, 4, 3, 3]
    assert log.read_text().count("judged") == 1
    assert results["cyd"]["mend"]["diff"].startswith("--- work.py")
    assert results["dee"]["mend"]["diff"].startswith("--- week/work.py")
