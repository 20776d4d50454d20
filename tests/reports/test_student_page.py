"""The student's page: what it says, and how it behaves in a browser."""

import csv
import json
import re
import subprocess
import sys
from dataclasses import replace
from html import unescape

import pytest
from conftest import ROOT
from made_up_results import CODE, COSTS, GAME, POOR, RIGHT, WAITS, publish, result

from harness.model.faults import Fault
from harness.model.marks import Mark, Penalty
from harness.model.records import (
    Answer,
    Cause,
    Cost,
    Failure,
    Findings,
    Growth,
    Mend,
    Repaired,
)
from harness.model.values import encode
from harness.reports.highlight import highlighted
from harness.reports.student import student_page
from harness.tasks.game.details import FailedGame
from reference.fusc.assignment import ASSIGNMENT as CALLS

HOSTILE = '<img src=x onerror="window.hit=1"></pre></script>{{7*7}}\'\x1b[2J\u202e\udc80'


def hostile_result():
    failure = replace(POOR.failure, message=HOSTILE, traceback=HOSTILE, paste=HOSTILE)
    findings = replace(POOR, summary=HOSTILE, failure=failure, advice=(HOSTILE,), output=HOSTILE)
    return result(
        "it's #1 ?%41 é",
        replace(
            findings,
            cause=Cause(HOSTILE, HOSTILE, HOSTILE, HOSTILE),
            mend=Mend(HOSTILE, (1,), 1, f"---\n+++\n@@\n-{HOSTILE}\n"),
            repaired=Repaired(HOSTILE, findings),
        ),
        Mark(None, None, 2, HOSTILE, comment=HOSTILE, flag=HOSTILE),
        name=HOSTILE + "W" * 500,
        answers={"a": Answer("unread", HOSTILE, HOSTILE, HOSTILE)},
        code={HOSTILE: f"{CODE}\n# {HOSTILE}"},
        notes=(HOSTILE,),
    )


def words(html):
    visible = re.sub(r"<(style|script|svg).*?</\1>", "", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", visible)).split())


def test_a_poor_move_is_told_with_the_better_one_and_then_the_hint():
    text = words(student_page(result(findings=POOR, b=0), GAME))
    told = [
        "the row 7 9 6 5 6",
        "the left end (piece 3, 7 thick), which guarantees 18 units",
        "the right end (piece 7, 6 thick), which guarantees 19 units",
        "Look further.",
        "From move 4 on, you got 18 units",
        "From move 4 on, you got 19 units",
        "held your code to18 units",
    ]
    places = [text.index(each) for each in told]
    assert places == sorted(places)


def test_a_crash_is_shown_at_the_turn_after_the_moves():
    failure = Failure("It raised.", encode((5, 7)), {"moves": (0,)}, traceback="IndexError: oops")
    findings = Findings("crash", "It crashed.", failure=failure, pattern="One piece was left.")
    text = words(student_page(result(findings=findings), GAME))
    assert "At move 2, your code facesthe row 7" in text
    assert "IndexError: oops" in text and "One piece was left." in text
    assert "It played" not in text


def test_code_that_fails_before_any_game_has_no_game():
    findings = Findings("load-error", "", failure=Failure("No.", traceback="SyntaxError"))
    text = words(student_page(result(findings=findings), GAME))
    assert "SyntaxError" in text and "The game" not in text


@pytest.mark.parametrize(
    ("verdict", "moves", "last"),
    [
        ("wrong-answer", ("f(5)", "3", "f(6)", "9"), "2f(6)✗9"),
        ("crash", ("f(5)", "3", "f(6)"), "2f(6)✗noanswer"),
    ],
)
def test_a_function_reads_as_calls_and_answers(verdict, moves, last):
    findings = Findings(verdict, "", failure=Failure("", (5, 6), {"moves": moves, "best": ("2",)}))
    alone = result(findings=findings, code={})
    del alone.parts["a"]
    text = words(student_page(alone, CALLS))
    assert f"1f(5)3{last}" in text.replace(" ", "") and "The right answer2" in text
    assert not re.search("game|opponent|move|turns", text, re.IGNORECASE)


def test_a_waiting_mark_shows_as_waiting_and_what_is_the_tutors_is_kept_back():
    secret = "PLANTED"
    waiting = result(
        findings=replace(RIGHT, doubts=(secret,)), a=replace(WAITS, flag=secret), notes=(secret,)
    )
    html = student_page(waiting, GAME)
    assert "greedy loses Waiting / 2" in words(html) and "Total waiting" in words(html)
    assert secret not in html and "1.75" not in words(html)
    assert "would suggest 1.75" in words(student_page(waiting, GAME, practice=True))


def test_the_markers_own_error_is_not_shown_to_the_student():
    failure = Failure("/home/tutor", traceback="/home/tutor")
    broken = result(findings=Findings("marker-error", "/home/tutor", failure=failure))
    broken.parts["b"] = Mark(None, None, 6, "/home/tutor")
    html = student_page(broken, GAME)
    assert "/home/tutor" not in html and "no fault of yours" in html


def test_a_tutors_comment_and_a_penalty_are_shown_with_the_total():
    marked = Mark(1.5, None, 2, "", by_tutor=True, comment="Nearly there.")
    text = words(student_page(result(a=marked, penalty=Penalty(0.25, "Two days late.")), GAME))
    for expected in ("5.5 / 8", "Nearly there.", "Late penalty −2 Two days late."):
        assert expected in text
    assert "stops at 0" not in text


def test_a_total_that_a_penalty_stops_at_nothing_says_so():
    late = result(a=Mark(0, 0, 2, ""), b=1, penalty=Penalty(0.25, "Two days late."))
    text = words(student_page(late, GAME))
    assert "0 / 8" in text and "the total stops at 0" in text


def test_a_total_that_waits_for_a_time_says_so_everywhere(tmp_path):
    untimed = replace(result(a=Mark(2, 2, 2, "")), untimed="Run `grade export`.")
    publish([untimed], tmp_path)
    page = (tmp_path / "students/s1.html").read_text()
    assert "time at which you handed in" in page and "grade export" not in page
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text().splitlines())
    assert (row["total"], row["waiting"]) == ("", "late_penalty")
    (row,) = json.loads((tmp_path / "results.json").read_text())["submissions"]
    assert (row["total"], row["untimed"]) == (None, untimed.untimed)


@pytest.mark.parametrize(
    ("growth", "said", "unsaid"),
    [
        (Growth("polynomial", COSTS, 1.1, 1.2, within=True), "Within n log n", "moved"),
        (Growth("polynomial", COSTS, 2, 2, within=False), "4 times as much work", "moved"),
        (Growth("polynomial", COSTS, 1, 2, only_moves=True), "the degree is about 2", "no faster"),
        (Growth(None, COSTS, 1.5, 1.5), "did not settle", "polynomial of degree"),
    ],
)
def test_growth_is_told_against_the_parts_bound(growth, said, unsaid):
    bound = replace(GAME, parts=[GAME.parts[0], replace(GAME.parts[1], within="n log n")])
    text = words(student_page(result(findings=replace(RIGHT, growth=growth), code={}), bound))
    assert said in text and unsaid not in text
    assert ("Slower than n log n" in text) == (growth.within is False)


def test_faulty_code_is_not_praised_for_its_growth():
    html = student_page(result(findings=replace(POOR, growth=RIGHT.growth)), GAME)
    assert "How the work grows" not in html


def test_a_mend_is_shown_once_marked_and_only_placed_in_a_self_check():
    diff = "--- cake_picker.py\n+++ cake_picker.py\n@@ -2 +2 @@\n-x = min(a)\n+x = MENDED(a)\n"
    mended = replace(POOR, mend=Mend("cake_picker.py", (2,), 1, diff))
    notebook = result(
        findings=mended, origins={"cake_picker.py": ("cell 1, line 1", "cell 4, line 7")}
    )
    marked, practice = (student_page(notebook, GAME, practice) for practice in (False, True))
    assert ">+x = MENDED(a)</ins>" in marked and "MENDED" not in practice
    for html in marked, practice:
        assert '<a href="#line-0-2">cell 4, line 7 of the notebook</a>' in html
        assert '<span class="marked" id="line-0-2">' in html


def test_an_error_in_the_courses_file_marks_the_line_that_called_it():
    traceback = '  File "cake_picker.py", line 9, in pick\n  File "cake.py", line 50, in take_piece'
    failure = Failure("", traceback=traceback, fault=Fault.ERROR, file="cake.py", line=50)
    html = student_page(result(findings=Findings("crash", "", failure=failure)), GAME)
    assert re.findall('class="marked" id="(.*?)"', html) == ["line-0-9"]


@pytest.mark.parametrize("costs", [(), COSTS[:1], COSTS[:1] * 2, (Cost(9, 0, 0), Cost(13, 0, 0))])
def test_too_few_measurements_give_no_plot(costs):
    html = student_page(result(findings=replace(RIGHT, growth=Growth(None, costs))), GAME)
    assert 'class="plot"' not in html


def test_the_plot_has_a_point_for_each_size_and_tells_a_stopped_run():
    growth = Growth("exponential", (*COSTS[:3], Cost(27, 10**12, 1, finished=False)))
    html = student_page(result(findings=replace(RIGHT, growth=growth)), GAME)
    assert html.count("<circle") == 3 and "27 pieces: over 1,000,000,000,000<" in html
    assert "Optimal, but exponential" in html


def test_a_page_is_bounded_whatever_was_handed_in():
    huge = "x = '<'\n" * 500_000
    findings = replace(POOR, output=huge, failure=replace(POOR.failure, traceback=huge + "Last"))
    code = {f"{at}.py": huge for at in range(50)}
    big = result(findings=findings, code=code, answers={"a": Answer("", huge, huge)})
    html = student_page(big, GAME)
    assert len(html) < 2_000_000 and "Last</pre>" in html


def test_a_listing_keeps_its_text_and_line_numbers():
    source = '\n\ndef f():\r\n    """<a>\n\n    &amp;"""\x0c\n    return "unclosed\n'
    lines = re.findall(r"<span>(.*)\n", highlighted(source))
    assert [unescape(re.sub("<[^>]*>", "", line)) for line in lines] == [
        *("", "", "def f():", '    """<a>', "", '    &amp;"""\x0c', '    return "unclosed')
    ]
    assert '<span class="k">def</span>' in lines[2]


def test_the_students_page_needs_only_what_the_kit_carries():
    script = (
        "import sys; before = set(sys.modules); import harness.reports.student\n"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert set(loaded.split()) == {"harness", "jinja2", "markupsafe"}


def test_a_cause_does_not_repeat_the_summary_and_its_hint_shows_code_as_code():
    cause = Cause("asks", "It asks", POOR.summary, "Use `a < b`.")
    html = student_page(result(findings=replace(POOR, cause=cause)), GAME)
    assert html.count(POOR.summary) == 1
    assert "Use <code>a &lt; b</code>." in html


@pytest.mark.parametrize(("lines", "cut"), [(2, False), (100, True)])
def test_printed_output_is_said_to_be_cut_only_when_it_is(lines, cut):
    html = student_page(result(findings=replace(RIGHT, output="hello\n" * lines)), GAME)
    assert ("only the start is kept" in html) == cut


def test_a_real_run_gives_students_nothing_of_the_tutors_or_of_each_other(grade, tmp_path):
    nosy = "import cake, os\nprint(__file__, cake.__file__)\n" + CODE.replace("n == 1", "n == 0")
    for id, source in {"aroha": CODE, "bashir": CODE, "chen": nosy}.items():
        (tmp_path / "class" / id).mkdir(parents=True)
        (tmp_path / "class" / id / "cake_picker.py").write_text(source)
    (tmp_path / "config.yaml").write_text("seed: 918273645\nmoves: 1000\n")
    assert grade("class").returncode == 0
    html = (tmp_path / "reports/students/chen.html").read_text()
    assert "IndexError" in html and "What your code printed" in html
    for private in (tmp_path, ROOT, sys.prefix, 918273645, "aroha", "grade ", "best_totals"):
        assert str(private) not in html
    assert "aroha and bashir 100% match" in words((tmp_path / "reports/index.html").read_text())


def test_a_returned_text_never_reaches_a_picture():
    failure = Failure(
        "", encode((5, 7)), vars(FailedGame((0,), best=(1,), returned="'<img src=x>'"))
    )
    html = student_page(result(findings=Findings("illegal-move", "", failure=failure)), GAME)
    assert "<img" not in html and "&lt;img src=x&gt;" in html and "<svg" in html


def test_stepping_through_the_game_on_screen_and_on_paper(page, tmp_path):
    publish([result(findings=POOR)], tmp_path)
    page.goto((tmp_path / "students/s1.html").as_uri())
    game = page.locator(".stepper").first
    shown = game.locator(".steps > li:visible")
    assert "piece 0" in shown.inner_text()
    game.get_by_role("button", name="Next").click()
    assert "Your code: the left end (piece 1" in shown.inner_text()
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert "It goes wrong here" in shown.inner_text()
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    assert "you got 18 units" in shown.inner_text()
    page.emulate_media(media="print")
    assert shown.count() == 8
    page.emulate_media(media="screen")
    page.set_content(re.sub("(?s)<script>.*", "", student_page(result(findings=POOR), GAME)))
    assert shown.count() == 8


def test_the_slider_and_the_picture_agree_after_going_back(page, tmp_path):
    index = publish([result(findings=POOR)], tmp_path)
    page.goto((tmp_path / "students/s1.html").as_uri())
    game = page.locator(".stepper").first
    game.locator("input").fill("3")
    page.goto(index)
    page.go_back()
    move = int(game.locator("input").input_value()) + 1
    assert f"move {move} of 8" in game.locator(".steps > li:visible").inner_text().lower()


def test_a_table_of_long_calls_fits_a_small_phone(page):
    moves = (f"fusc({3**120})", str(7**40), "fusc_seq(40)", str(list(range(40))))
    failure = Failure("", None, {"moves": moves, "best": (str(list(range(41))),)})
    alone = result(findings=Findings("wrong-answer", "", failure=failure))
    del alone.parts["a"]
    page.set_viewport_size({"width": 320, "height": 700})
    page.set_content(student_page(alone, CALLS))
    cells = page.locator(".calls td")
    assert cells.count() == 6
    assert cells.evaluate_all("all => all.every(cell => cell.scrollWidth <= cell.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_hostile_text_stays_text_and_fits_a_phone_offline(page, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})

    def check():
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.locator("img").count() == 0 and page.evaluate("window.hit") is None
        assert "<img src=x" in page.inner_text("body") and "\x1b" not in page.inner_text("body")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.goto(publish([hostile_result(), result("classmate")], tmp_path))
    check()
    assert page.locator(".pair thead th").count() == 2
    page.locator("#table tbody a").first.click()
    page.wait_for_selector("#marks")
    check()
    assert "classmate" not in page.content() and len(requests) == 2
