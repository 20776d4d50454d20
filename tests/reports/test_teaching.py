"""What one small class's faulty code teaches: its run, and the mistakes that staff are shown."""

import re
from html import unescape

import pytest
from conftest import mark_class, results_in, reviewing, run_grade, write_files

from harness.judge.trace import read_steps
from harness.model.trace import LONGEST_VALUE
from harness.sandbox.recorder import shown
from harness.workspace.store import read_stored

SPAN = "def span(xs):\n    return max(xs) - min(xs)\n"
BAG = """
class Bag:
    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)
        return sum(self.items)
"""
MODEL = {"span.py": SPAN, "bag.py": BAG, "twice.py": "print(2 * int(input()))\nprint(input())\n"}
WEEK = {
    **MODEL,
    "public/assignment.md": "Write them.",
    "test_span.py": "from span import span\ndef test_far():\n    assert span([7351, -5]) == 7356\n",
    "public/test_near.py": "from span import span\ndef test_it():\n    assert span([-1, 2]) == 3\n",
    "assignment.py": """
        from harness import Assignment, Calls, CodePart, Methods, Program, Tests

        SPANS = [([a, b],) for a in range(-2, 4) for b in range(-2, 4)]
        ADDS = [[("add", n), ("add", 5), ("add", 9)] for n in range(1, 17)]
        ASSIGNMENT = Assignment("week", "Week", [
            CodePart("a", "Span", Calls("span.py", "span", SPANS), 4),
            CodePart("b", "Bag", Methods("bag.py", "Bag", ADDS), 4),
            CodePart("c", "Twice", Program("twice.py", ["2\\nx\\n", "3\\ny\\n"]), 4),
            CodePart("d", "Hidden", Tests("span.py", "test_span.py"), 4),
            CodePart("e", "Public", Tests("span.py", "public/test_near.py"), 4),
        ])
    """,
}
ODD_BRANCH = '''
def span(xs):
    """By Ann Lee."""
    low = min(xs)  # Ann's idea
    if low < 0:
        return ["<img src=x>", "Lee"]
    else:
        return abs(xs[0] - xs[1])
'''
LOUD = """
class Loud:
    def __repr__(self):
        print("repr was called")
        return "loud"

def span(xs):
    loud, count = Loud(), 0
    for turn in range(300):
        count = turn
    return -count - xs[0] ** 2
"""
LEAVES_STATE = """
import decimal

def span(xs):
    digits = decimal.getcontext().prec
    decimal.getcontext().prec = 2
    return digits
"""
HAND_INS = {
    "right": MODEL,
    "Ann Lee": {
        "span.py": ODD_BRANCH,
        "bag.py": BAG.replace("def __init__(self):\n        self.items", "items"),
        "twice.py": "print('two')\nprint('lines')\n",
    },
    "long": {"span.py": LOUD},
    "endless": {"span.py": "def span(xs):\n    n = 0\n    while xs:\n        n += 1\n"},
    "words": {"span.py": "def span(xs):\n    return len('far apart' + str(xs))\n"},
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("teaching")
    write_files(home / "week", WEEK)
    (home / "config.yaml").write_text("seed: 1\nmoves: 1000\nassignment: week\n")
    mark_class(home, HAND_INS)
    return home


def found(home, id, label="a"):
    return read_stored(home / "reports", id).record.findings[label]


def open_page(page, home, name):
    page.goto((home / f"reports/{name}.html").as_uri())


def test_the_run_opens_at_the_line_that_only_failing_cases_run(home, page):
    assert found(home, "Ann Lee").mend is None
    open_page(page, home, "students/Ann Lee")
    trace = page.locator("#findings-a .trace")
    assert trace.locator(".running").inner_text().strip() == 'return ["<img src=x>", "Lee"]'
    assert "returns ['<img src=x>', 'Lee']" in trace.locator(".now").inner_text()
    assert page.locator("img").count() == 0
    for _ in range(2):
        trace.get_by_role("button", name="Back").click()
    assert "low = min(xs)" in trace.locator(".running").inner_text()
    assert trace.locator(".now .changed").all_text_contents() == ["low-1"]
    assert trace.locator(".now dt").all_inner_texts() == ["xs", "low"]


def test_a_long_run_keeps_its_start_and_its_end(home):
    findings = found(home, "long")
    trace = findings.trace
    assert trace.length > 600 and len(trace.steps) <= 120
    assert (trace.steps[0].note, trace.steps[0].variables) == ("is called", {"xs": "[0, 0]"})
    assert trace.steps[-1].note == "returns -299"
    assert "repr was called" not in findings.output


def test_the_run_is_not_changed_by_what_an_earlier_one_left_in_a_library(home, tmp_path):
    (tmp_path / "config.yaml").write_text(f"seed: 1\nmoves: 1000\nassignment: {home / 'week'}\n")
    mark_class(tmp_path, {"state": {"span.py": LEAVES_STATE}})
    findings = found(tmp_path, "state")
    assert "returned 28" in findings.failure.message
    assert findings.trace.steps[-1].note == "returns 28"


def test_an_endless_loop_is_shown_turning(home):
    trace = found(home, "endless").trace
    assert trace.goes_on and len(trace.steps) <= 120
    assert [step.variables["n"] for step in trace.steps if step.changed == ("n",)][:3] == [*"012"]


def test_right_code_and_hidden_tests_have_no_run(home):
    assert [found(home, "right", label).trace for label in "abcd"] == [None] * 4
    hidden = found(home, "Ann Lee", "d")
    assert hidden.failure and hidden.trace is None
    text = (home / "reports/students/Ann Lee.html").read_text()
    assert "7351" not in text and "This test is hidden" in text


def test_a_public_test_shows_the_run_of_the_students_own_lines(home):
    steps = found(home, "Ann Lee", "e").trace.steps
    assert steps[0].variables == {"xs": "[-1, 2]"} and {step.file for step in steps} == {"span.py"}


def test_an_attempt_that_fails_every_test_is_not_suggested_0(home):
    parts = results_in(home / "reports")["Ann Lee"]["parts"]
    assert [(parts[label]["mark"], parts[label]["suggested"]) for label in "de"] == [
        (None, None)
    ] * 2


def test_the_self_check_shows_the_run(home, tmp_path):
    write_files(tmp_path, HAND_INS["Ann Lee"])
    done = run_grade("check", tmp_path, cwd=home)
    assert "line 3: low = min(xs)  # Ann's idea   # low = -1" in done.stdout, done.stdout
    page = re.search(r"file://(\S+)", done.stdout)[1]
    with open(page, encoding="utf-8") as file:
        text = file.read()
    assert "Step through your code" in text and "7351" not in text + done.stdout
    assert "FAIL  Every answer is right\n        Each case was right when" in done.stdout


@pytest.mark.parametrize(
    "sent",
    [
        "text",
        [["a.py", 1]],
        [["model.py", 1, "f", 0, "", {}]],
        [["a.py", -1, "f", 0, "", {}]],
        [["a.py", 1, "f", 0, "", {}], None],
    ],
)
def test_a_malformed_run_gives_no_steps(sent):
    assert read_steps(sent, ["a.py"]) == ()


def test_a_run_is_cut_to_size_whatever_is_sent():
    row = ["a.py", 1, "f" * 999, 0, "\ud800" * 999, {f"v{n}": "x" * 999 for n in range(99)}]
    steps = read_steps([row] * 1100, ["a.py"])
    assert len(steps) == 1000 and len(repr(steps[0]).encode()) < 3000


def test_values_are_shown_without_running_their_code():
    class Node:
        def __init__(self, value):
            self.value, self.next = value, self

        def __repr__(self):
            raise AssertionError

    assert shown([(1,), {2: "b"}, set(), None, 0.5]) == "[(1,), {2: 'b'}, set(), None, 0.5]"
    assert shown(Node(1)).startswith("Node(value=1, next=Node(value=1")
    assert max(len(shown(each)) for each in (Node(1), [0] * 10**5, 10**9999)) == LONGEST_VALUE


def test_shared_state_is_badged_and_shown_with_its_calls(home, page):
    open_page(page, home, "students/Ann Lee")
    section = page.locator("#findings-b")
    assert section.locator("h2 .tag").inner_text() == "Wrong when used again"
    before = section.locator(".facts dd").first.inner_text()
    assert re.fullmatch(r"bag = Bag\(\)\nbag.add\(\d+\)", before)
    assert "bag.add(" in section.locator(".calls").inner_text()
    assert section.locator(".trace").count() == 1


def test_a_program_keeps_its_line_breaks_and_faulty_files_are_open(home, page):
    open_page(page, home, "students/Ann Lee")
    assert page.locator("#findings-c .facts dd").all_inner_texts() == ["2\nx", "two\nlines", "4\nx"]
    assert page.locator("#code details[open]").count() == 3


def test_a_missing_file_is_reported_once(home):
    text = unescape((home / "reports/students/words.html").read_text())
    assert len(re.findall(r"bag\.py", text)) == 1


def test_the_lecturer_sees_who_was_right_and_each_mistake_with_an_example(home, page):
    open_page(page, home, "index")
    assert page.locator("#causes h3").all_inner_texts()[:2] == [
        "(a) Span 1 of 5 right",
        "(b) Bag 1 of 5 right",
    ]
    assert "mean" not in page.locator("#spread h3").first.inner_text().replace("no mean", "")
    folds = page.locator("#causes .fold")
    assert folds.first.locator("summary").first.text_content() == "2Wrong on every call"
    assert "far apart" in folds.first.locator(".example").inner_text()
    anns = folds.filter(has_text="low = min(xs)").first.locator(".example").text_content()
    assert "<img src=x>" in anns and "Ann" not in anns and "Lee" not in anns
    assert "your code" not in page.text_content("main").lower()


def test_every_listed_mistake_is_found_by_the_search(home, page):
    open_page(page, home, "index")
    for fold in page.locator("#causes .fold").all():
        page.fill("#search", fold.locator("summary > span").last.text_content())
        listed = page.locator("#table tbody th a").all_inner_texts()
        assert set(fold.locator(".names a").all_text_contents()) <= set(listed)
        assert "right" not in listed


def test_the_review_groups_waiting_code_by_its_mistake(home, page):
    with reviewing("--no-browser", cwd=home) as server:
        page.goto(server.url)
        page.locator("#parts button", has_text="(a)").click()
        first = page.locator("#groups button").first
        assert "2 students" in first.inner_text() and "Wrong on every call" in first.inner_text()
        assert sorted(page.locator("#cards h3 > span:first-child").all_inner_texts()) == [
            "long",
            "words",
        ]
