"""Cases that a thousand draws miss are found, kept and run, and cost right code nothing."""

import zipfile

import pytest
from conftest import mark_class, run_grade, write_files

from harness.model.runs import NO_ERROR, Case, Reply, Run, Suite
from harness.tasks.compared.schedule import run_by_size

MODEL = """
def tax(income):
    return 0 if income < 12_000 else 1 + income // 5

def is_far(row, column):
    return 100 * row + column > 7312

def fibonacci(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, (a + b) % 1_000_000_007
    return a

def is_heavy(grams, height):
    return grams / 1000 / (height / 100) ** 2 >= 25

def is_prime(n):
    return n > 1 and all(n % divisor for divisor in range(2, n))

class Table:
    def __init__(self):
        self.slots, self.count = [None] * 128, 0

    def add(self, key):
        if self.count == len(self.slots):
            self.slots += [None] * self.count
        at = 0
        while self.slots[at] not in (None, key):
            at = (at + 1) % len(self.slots)
        self.count += self.slots[at] is None
        self.slots[at] = key
        return self.count
"""
ASSIGNMENT = """
from hypothesis import strategies as st
from harness import Assignment, Calls, CodePart, Methods, Program

def incomes(rng, size):
    while True:
        yield (rng.randint(0, 10**7),)

def squares(rng, size):  # with no choice that could be steered
    while True:
        yield int(100 * rng.random()), int(100 * rng.random())

def people(rng, size):
    while True:
        yield 250 * rng.randint(200, 400), rng.choice([160, 170, 180, 190])

def scripts(rng, size):
    while True:
        yield [("add", rng.randrange(1000)) for _ in range(size)]

def small_numbers(rng, size):
    while True:
        yield (rng.randint(0, 4 * size),)

def ages(rng, size):
    while True:
        yield str(rng.randrange(10**6))

TASKS = {
    "tax": Calls("work.py", "tax", incomes),
    "strategy": Calls("work.py", "tax", st.tuples(st.integers(0, 10**7))),
    "far": Calls("work.py", "is_far", squares),
    "fibonacci": Calls("work.py", "fibonacci", lambda rng, size: [(size,)]),
    "prime": Calls("work.py", "is_prime", small_numbers),
    "table": Methods("work.py", "Table", scripts),
    "program": Program("old.py", ages),
}
ASSIGNMENT = Assignment("own", "Own", [CodePart(name, "", t, 4) for name, t in TASKS.items()])
"""
PROGRAM = "print('old' if int(input()) >= 65 else 'young')\n"
SLIPS = {
    "< 12_000": "<= 12_000",
    "> 7312": ">= 7312",
    " % 1_000_000_007": "",
    "self.slots += [None] * self.count": "pass",
    "range(2, n)": "(2, 3, 5, 7) if divisor < n",
}
SLOW = """
def fibonacci(n):
    return n if n < 2 else (fibonacci(n - 1) + fibonacci(n - 2)) % 1_000_000_007
"""


def with_slips(text):
    for right, wrong in SLIPS.items():
        text = text.replace(right, wrong)
    return text


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("strengthen")
    files = {"work.py": MODEL, "old.py": PROGRAM, "assignment.py": ASSIGNMENT}
    write_files(home / "own", files)
    (home / "config.yaml").write_text("seed: 1\nassignment: own\n")
    hand_ins = {
        "slips": {"work.py": with_slips(MODEL), "old.py": PROGRAM.replace(">=", ">")},
        "slow": {"work.py": MODEL + SLOW, "old.py": PROGRAM},
    }
    return {id: row["parts"] for id, row in mark_class(home, hand_ins).items()}


@pytest.mark.parametrize(
    ("label", "case"),
    [("tax", "tax(12000)"), ("strategy", "tax(12000)"), ("far", "(73, 12)"), ("program", "“65”")],
)
def test_a_rare_boundary_is_found(parts, label, case):
    assert parts["slips"][label]["verdict"] == "wrong-answer"
    assert case in parts["slips"][label]["reason"]


def test_larger_sizes_are_drawn_for_what_small_ones_cannot_show(parts):
    assert parts["slips"]["fibonacci"]["verdict"] == "wrong-answer"
    assert parts["slips"]["table"]["verdict"] == "timeout"


def test_right_code_that_is_too_slow_for_a_larger_case_keeps_its_mark(parts):
    assert parts["slow"]["fibonacci"]["mark"] == 4
    assert "too slow for the largest" in parts["slow"]["fibonacci"]["reason"]


def test_code_that_is_right_only_on_the_few_usual_cases_waits(parts):
    part = parts["slips"]["prime"]
    assert (part["mark"], part["suggested"], parts["slow"]["prime"]["mark"]) == (None, None, 4)
    assert part["failure"]["case"][0] in (121, 143, 169, 187, 209, 221, 247, 253)


def test_a_sample_for_slow_code_holds_every_essential_case():
    cases = [Case(n, None, n // 100, 0, essential=n % 100 == 57) for n in range(1000)]

    def run(batch, options):
        return [Run(case, options, Reply(steps=[10**6]), 1, None, NO_ERROR) for case in batch]

    tried = {each.case for each in run_by_size(run, Suite(9, cases), "call").runs}
    assert {case for case in cases if case.essential} < tried and len(tried) < 200


def one_part(home, task):
    text = f"{ASSIGNMENT}\nASSIGNMENT = Assignment('own', 'Own', [CodePart('a', '', {task}, 4)])\n"
    files = {"work.py": MODEL, "assignment.py": text, "public/assignment.md": "Do it."}
    write_files(home / "own", files)
    (home / "config.yaml").write_text("seed: 1\nmoves: 1000\nassignment: own\n")


def test_no_case_is_added_whose_answer_turns_on_rounding(tmp_path):
    one_part(tmp_path, 'Calls("work.py", "is_heavy", people)')
    # With 72,250 g and 170 cm the index is exactly 25, and these round to either side of it.
    ways = {
        "exact": "10 * grams >= 25 * height * height",
        "twice": "grams / 1000 / (height / 100) / (height / 100) >= 25",
    }
    code = {id: f"def is_heavy(grams, height):\n    return {way}\n" for id, way in ways.items()}
    results = mark_class(tmp_path, code, entry="work.py")
    assert [row["total"] for row in results.values()] == [4, 4]


def test_one_seed_gives_one_suite_and_the_kit_has_its_like(tmp_path):
    one_part(tmp_path, 'TASKS["tax"]')
    suites = []
    for reports in ("first", "reports"):
        write_files(tmp_path, {"class/ann/work.py": with_slips(MODEL)})
        assert run_grade("class", "--reports", reports, "--jobs", 1, cwd=tmp_path).returncode == 0
        with zipfile.ZipFile(tmp_path / reports / ".grade" / "suites.zip") as archive:
            suites.append(archive.read("a/main.json"))
    assert suites[0] == suites[1]
    assert "tax(12000)" in run_grade("check", "class/ann", cwd=tmp_path).stdout
