"""Feedback for every kind of task, on the page, in the kit and on Gradescope."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from html import unescape
from types import SimpleNamespace

import pytest
from conftest import ROOT, mark_class, run_grade, unpack, write_files
from every_task import MODEL, SLIPS

PICKERS = ("untouched-greedy", "stale-row-memo", "returns-size")
BUILT_IN = {
    "nim": {
        "poor": "def pick(tokens):\n    return 1 if tokens == 6 else tokens % 4 or 1\n",
        "stale": "turns = []\ndef pick(n):\n    turns.append(n)\n"
        "    return 7 if len(turns) > 1 else n % 4 or 1\n",
    },
    "fusc": {"leaky": (ROOT / "docs/examples/fusc/leaky-list/fusc.py").read_text()},
}
FILES = {"nim": "nim_player.py", "fusc": "fusc.py"}
# As at Python's prompt, where a block needs an empty line after it, but with no values echoed.
PROMPT = """
import code, sys
sys.displayhook = lambda value: None
console = code.InteractiveConsole()
for line in sys.argv[1].split("\\n"):
    unfinished = console.push(line)
assert not unfinished
"""


def marked(home, hand_ins, assignment, **options):
    (home / "config.yaml").write_text(f"seed: 1\nmoves: 1000\nassignment: {assignment}\n")
    return SimpleNamespace(home=home, results=mark_class(home, hand_ins, **options))


@pytest.fixture(scope="module")
def built_in(tmp_path_factory, marked_pickers):
    classes = {"cake": marked_pickers()}
    for name, hand_ins in BUILT_IN.items():
        classes[name] = marked(tmp_path_factory.mktemp(name), hand_ins, name, entry=FILES[name])
    return classes


def section(course, id, label):
    page = (course.home / f"reports/students/{id}.html").read_text()
    return re.search(rf'(?s)<section id="findings-{label}".*?</section>', page)[0]


@pytest.fixture
def pasted(tmp_path):
    """What a page's lines print, beside the student's code."""

    def run(course, id, label, *beside):
        lines = unescape(re.search('(?s)paste">(.*?)</pre>', section(course, id, label))[1])
        folder = shutil.copytree(course.home / "class" / id, tmp_path / id)
        for file in beside:
            shutil.copy(file, folder)
        command = [sys.executable, "-c", PROMPT, lines]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return (done.stdout + done.stderr).strip()

    return run


@pytest.mark.parametrize(
    ("label", "printed"),
    [
        ("sort", r"\[\d\]\nAfterwards: \[\]"),
        ("repeat", "False"),
        ("most", r"(?s)Traceback.*in place_of_most.*IndexError.*"),
        ("halves", r"\['half'\]"),
        ("heap", r"(\d+)\1"),
        ("total", "The total is 0"),
        ("shown", r"(?s).*Coins.*test_.*1 failed.*"),
    ],
)
def test_the_lines_to_paste_show_the_fault(week, pasted, label, printed):
    assert re.fullmatch(
        printed, pasted(week, "slips", label, week.home / "week/public/test_shown.py")
    )
    assert not re.search(r"(?i)\b(game|turn|move|opponent)s?\b", section(week, "slips", label))


def test_a_game_with_no_lines_of_its_own_gets_them_from_its_seat(week, pasted):
    move = week.results["slips"]["parts"]["game"]["failure"]["moves"][-1]
    assert pasted(week, "slips", "game") == str(tuple(move))


@pytest.mark.parametrize(
    ("name", "id"), [*(("cake", id) for id in PICKERS), *(("nim", id) for id in BUILT_IN["nim"])]
)
def test_a_games_lines_print_the_move_that_was_made(built_in, pasted, name, id):
    result = built_in[name].results[id]
    printed = pasted(built_in[name], id, "b", ROOT / "reference/cake/public/starter/cake.py")
    if result["verdict"] == "suboptimal":
        assert printed == str(result["failure"]["moves"][-1])
    else:
        assert f"returned {printed}, but" in result["failure"]["message"]
        assert re.search(rf"<text[^>]*>[^<]*returned {printed}\b", section(built_in[name], id, "b"))


def test_fuscs_lines_write_on_the_list_as_the_marker_does(built_in, pasted):
    assert "-1" in pasted(built_in["fusc"], "leaky", "b")


@pytest.mark.parametrize("id", ["untouched-greedy", "stale-row-memo"])
def test_both_endings_add_up_to_what_is_claimed(built_in, id):
    failure = built_in["cake"].results[id]["failure"]
    _, own, better = section(built_in["cake"], id, "b").split('<div class="stepper">')
    own = own[own.rindex("<li>", 0, own.index("It goes wrong here")) :]
    for steps, worth in (own, failure["worth"]), (better, failure["best_worth"]):
        taken = re.findall(
            r"<b>(?:Your code|Your best reply|The better move)</b>.*?(\d) thick",
            steps.partition("</ol>")[0],
        )
        assert sum(map(int, taken)) == worth and f"you got {worth} units" in steps


def test_nim_is_won_or_lost(built_in):
    told = section(built_in["nim"], "poor", "b")
    assert "which loses" in told and "It is a loss for you" in told and "a win for you" in told


def test_changed_arguments_are_what_the_facts_differ_in(week):
    assert "leaving its arguments as []" in section(week, "slips", "sort")


def test_a_crash_a_syntax_error_and_a_forbidden_name_are_marked_in_the_listing(week, page):
    for id, label, line in [
        ("slips", "most", "+ items[7]"),
        ("unreadable", "sort", "return sorted(items)"),
        ("unreadable", "shown", "def coins(amount)"),
    ]:
        page.goto((week.home / f"reports/students/{id}.html").as_uri())
        page.locator(f"#part-{label} a").click()
        page.locator("section:target a[href^='#line']").first.click()
        assert line in page.locator(".marked:target").inner_text()
    assert page.locator(".marked:target > b").count() == 1  # the caret


def test_the_kit_names_a_mends_line_and_never_the_change(week, week_kit, tmp_path):
    kit = unpack(week_kit, tmp_path)

    def check(*options):
        command = [sys.executable, "-IS", "check.py", *options]
        return subprocess.run(command, cwd=kit, capture_output=True, text=True, timeout=300).stdout

    for name in MODEL:
        (kit / name).unlink()
    write_files(kit, {"sorts.py": SLIPS["sorts.py"]})
    text = check()
    write_files(kit, {**MODEL, "sorts.py": SLIPS["sorts.py"]})
    data = check("--json")
    parts = json.loads(data)["parts"]
    assert parts["repeat"]["mend"] == {"file": "sorts.py", "lines": [8]}
    assert "line 8 of sorts.py" in text and f"\n{parts['repeat']['paste']}\n" in text
    assert [parts[label]["verdict"] for label in ("heap", "total", "hidden", "shown", "game")] == [
        *("correct", "correct", "not-checked", "correct", "optimal")
    ]
    diff = week.results["slips"]["parts"]["repeat"]["mend"]["diff"]
    change = re.search(r"\n\+ +(.*)", diff)[1]
    assert change in unescape(section(week, "slips", "repeat"))
    assert change not in text + data + unescape((kit / "self-check.html").read_text())


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_gradescope_marks_every_part_as_staff_do_and_keeps_hidden_tests_hidden(week, tmp_path):
    assert run_grade("gradescope", tmp_path / "bundle.zip", cwd=week.home).returncode == 0
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert not any(b"left[i] <= right[j]" in bundle.read(name) for name in bundle.namelist())
    unpack(tmp_path / "bundle.zip", tmp_path / "source")
    shutil.copytree(week.home / "class/slips", tmp_path / "submission")
    env = os.environ | {"MARKER_HOME": sys.prefix}
    subprocess.run(
        ["bash", "source/run_autograder"], cwd=tmp_path, env=env, timeout=300, check=True
    )
    text = (tmp_path / "results/results.json").read_text()
    parts = week.results["slips"]["parts"]
    tests = dict(zip(parts, json.loads(text)["tests"], strict=True))
    for label, part in parts.items():
        assert tests[label]["name"].startswith("WAITING") == (part["mark"] is None)
        assert part["mark"] in (None, tests[label]["score"])
    assert "hidden test" in tests["hidden"]["output"]
    assert "secret_amounts" not in text and "7351" not in text
    assert "This change puts it right" in tests["repeat"]["output"]
