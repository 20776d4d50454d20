"""The student's page, marks.csv and results.json."""

import csv
import json
import re
import subprocess
import sys
from dataclasses import replace
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness.model.assignment import Assignment, CodePart, WrittenPart
from harness.model.marks import Mark, Penalty, Result
from harness.model.records import (
    Answer,
    BestResponse,
    Cause,
    Cost,
    Failure,
    Findings,
    Growth,
    Meant,
    Record,
)
from harness.reports.highlight import highlighted
from harness.reports.overview import write_overview
from harness.reports.student import student_page
from reference.cake.public.picture import LOOKS, draw
from reference.cake.public.rules import RULES, row

ROOT = Path(__file__).parent.parent
CODE = (ROOT / "tests/samples/pickers/bottom-up/cake_picker.py").read_text()
GAME = Assignment(
    "cake",
    "Piece of Cake",
    ROOT / "reference/cake/public",
    "cake_picker.py",
    ("CakePicker",),
    RULES,
    (WrittenPart("a", "An example", 2), CodePart("b", "The picker", 4, 2)),
    unit="pieces",
    say_position=lambda pieces, arc: f"the row {' '.join(map(str, row(pieces, arc)))}",
    say_move=lambda pieces, index: f"piece {index}",
    say_worth=lambda worth: f"{worth} of cake",
    draw=draw,
)
CALLS = replace(GAME, rules=replace(RULES, calls=True), draw=None)
COSTS = tuple(Cost(n, 3 * n * n, n / 1000) for n in (9, 13, 19, 27, 39, 55, 77, 109))
RIGHT = Findings(
    "optimal", "Every move was a best move.", 4000, growth=Growth("polynomial", COSTS, 2)
)
POOR = Findings(
    "suboptimal",
    "It does not always play a best move.",
    failure=Failure((5, 5, 5, 7, 9, 6, 5, 6), (0, 1, 2, 3), False, "Poor.", "", (7,), 18, 19),
    cause=Cause("greedy", "Still greedy", "It always took the thicker end.", "Look further."),
    adversary=BestResponse((5, 7, 9, 6, 5, 6), (0, 1, 2, 3, 5, 4), False, 18, 19, 40),
)
HOSTILE = '<img src=x onerror="window.hit=1"></pre></script>{{7*7}}\'\x1b[2J\u202e\udc80'
WAITS = Mark(None, 1.75, 2, "Your tutor will read it.")


def result(id="s1", findings=RIGHT, a=WAITS, b=6.0, penalty=None, **fields):
    record = replace(Record(id, id, "", findings, {}, {"cake_picker.py": CODE}), **fields)
    return Result(record, {"a": a, "b": Mark(b, b, 6, "As it played.")}, penalty)


def hostile_result():
    failure = replace(POOR.failure, message=HOSTILE, traceback=HOSTILE)
    findings = replace(POOR, summary=HOSTILE, failure=failure, advice=(HOSTILE,), output=HOSTILE)
    return result(
        "it's #1 ?%41 é",
        replace(findings, cause=Cause(HOSTILE, HOSTILE, HOSTILE, HOSTILE)),
        Mark(None, None, 2, HOSTILE, comment=HOSTILE, flag=HOSTILE),
        name=HOSTILE + "W" * 500,
        answers={"a": Answer("unread", HOSTILE, HOSTILE, HOSTILE)},
        code={HOSTILE: f"{CODE}\n# {HOSTILE}"},
        notes=(HOSTILE,),
        meant=Meant(HOSTILE, findings),
    )


def words(html):
    visible = re.sub(r"<(style|script|svg).*?</\1>", "", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", visible)).split())


def publish(results, folder, options=""):
    write_overview(results, GAME, folder, options)
    (folder / "students").mkdir()
    for each in results:
        (folder / "students" / f"{each.record.id}.html").write_text(student_page(each, GAME))
    return (folder / "index.html").as_uri()


def test_a_poor_move_is_told_with_the_better_one_the_loss_and_then_the_hint():
    text = words(student_page(result(findings=POOR, b=0), GAME))
    told = [
        "the row 7 9 6 5 6",
        "piece 3, which guarantees 18 of cake",
        "piece 7, which guarantees 19 of cake",
        "Lost by this move1 of cake",
        "Look further.",
        "held your code to 18 of cake, where best play guarantees 19 of cake",
    ]
    places = [text.index(each) for each in told]
    assert places == sorted(places)


def test_a_lost_outcome_is_not_told_as_a_difference():
    outcomes = replace(
        GAME, say_worth=lambda worth: "a win" if worth == 19 else "a loss", draw=None
    )
    assert "Lost by this movea win" in words(student_page(result(findings=POOR), outcomes))


def test_a_crash_is_shown_at_the_turn_after_the_moves():
    failure = Failure((5, 7), (0,), False, "It raised.", "IndexError: oops")
    findings = Findings("crash", "It crashed.", failure=failure, pattern="One piece was left.")
    text = words(student_page(result(findings=findings), GAME))
    assert "Move 2: your code, player 2, facesthe row 7" in text
    assert "IndexError: oops" in text and "One piece was left." in text
    assert "It played" not in text


def test_code_that_fails_before_any_game_has_no_game():
    findings = Findings("load-error", "", failure=Failure(None, (), False, "No.", "SyntaxError"))
    text = words(student_page(result(findings=findings), GAME))
    assert "SyntaxError" in text and "Step through" not in text


@pytest.mark.parametrize(
    ("verdict", "moves", "last"),
    [
        ("wrong-answer", ("f(5)", "3", "f(6)", "9"), "2f(6)✗92"),
        ("crash", ("f(5)", "3", "f(6)"), "2f(6)✗noanswer2"),
    ],
)
def test_a_function_reads_as_calls_and_answers(verdict, moves, last):
    findings = Findings(verdict, "", failure=Failure((5, 6), moves, False, "", best=("2",)))
    text = words(student_page(result(findings=findings, code={}), CALLS))
    assert f"1f(5)✓33{last}" in text.replace(" ", "")
    assert not re.search("game|opponent|move", text, re.IGNORECASE)


def test_a_waiting_mark_shows_as_waiting_and_what_is_the_tutors_is_kept_back():
    secret = "PLANTED"
    waiting = result(
        findings=replace(RIGHT, doubt=secret), a=replace(WAITS, flag=secret), notes=(secret,)
    )
    html = student_page(waiting, GAME)
    assert "An example Waiting / 2" in words(html) and "Total waiting" in words(html)
    assert secret not in html and "1.75" not in words(html)
    assert "would suggest 1.75" in words(student_page(waiting, GAME, practice=True))


def test_the_markers_own_error_is_not_shown_to_the_student():
    failure = Failure(None, (), False, "/home/tutor", "/home/tutor")
    broken = result(findings=Findings("marker-error", "/home/tutor", failure=failure))
    broken.parts["b"] = Mark(None, None, 6, "/home/tutor")
    html = student_page(broken, GAME)
    assert "/home/tutor" not in html and "no fault of yours" in html


def test_a_tutors_comment_and_a_penalty_are_shown_with_the_total():
    marked = Mark(1.5, None, 2, "", by_tutor=True, comment="Nearly there.")
    text = words(student_page(result(a=marked, penalty=Penalty(0.25, "Two days late.")), GAME))
    for expected in ("5.5 / 8", "Nearly there.", "Late penalty −2 Two days late."):
        assert expected in text


@pytest.mark.parametrize("costs", [(), COSTS[:1], COSTS[:1] * 2, (Cost(9, 0, 0), Cost(13, 0, 0))])
def test_too_few_measurements_give_no_plot(costs):
    html = student_page(result(findings=replace(RIGHT, growth=Growth(None, costs))), GAME)
    assert 'class="plot"' not in html


def test_the_plot_has_a_point_for_each_size_and_tells_a_stopped_run():
    growth = Growth("exponential", (*COSTS[:3], Cost(27, 10**12, 1, finished=False)))
    html = student_page(result(findings=replace(RIGHT, growth=growth)), GAME)
    assert html.count("<circle") == 3 and "27 pieces: over 1,000,000,000,000 steps" in html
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
    assert set(loaded.split()) == {"harness", "jinja2", "markupsafe", "pygments"}


def test_results_json_follows_the_contract_and_holds_no_timings(tmp_path):
    slower = Growth("polynomial", tuple(replace(cost, seconds=9) for cost in COSTS), 2, 2.7)
    texts = []
    for right in (RIGHT, replace(RIGHT, growth=slower)):
        write_overview([result("s1", POOR, b=0.0), result("s2", right)], GAME, tmp_path, "")
        texts.append((tmp_path / "results.json").read_text())
    assert texts[0] == texts[1]
    data = json.loads(texts[0])
    poor, right = data.pop("submissions")
    assert data == {"format": 1, "assignment": "cake"}
    assert (poor["diagnosis"], poor["growth"], poor["total"]) == ("greedy", None, None)
    assert poor["failure"]["moves"] == [0, 1, 2, 3]
    assert (right["growth"], right["moves_judged"], right["failure"]) == ("polynomial", 4000, None)
    assert [repr(each["mark"]) for each in poor["parts"].values()] == ["None", "0"]


def test_marks_csv_leaves_waiting_cells_empty_and_keeps_text_as_text(tmp_path):
    names = ["=1+1", "+1", "-1", "@x", "\t=1", "\r=1", 'Zoë "李", O\'Neil']
    results = [result(f"s{at}", name=name, b=0.0) for at, name in enumerate(names)]
    write_overview([*results, result("done", a=Mark(1.5, None, 2, ""))], GAME, tmp_path, "")
    assert (tmp_path / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        *formulas, plain, done = csv.DictReader(file)
    assert all(each["name"].startswith("'") for each in formulas)
    assert [plain[key] for key in ("name", "a", "b", "total")] == [names[-1], "", "0", ""]
    assert (done["total"], done["waiting"], plain["waiting"]) == ("7.5", "", "a")


def test_marks_csv_names_the_marks_that_need_another_look(tmp_path):
    stale = Mark(0, None, 2, "", by_tutor=True, flag="The hand-in has changed.")
    write_overview([result("s1", a=stale), result("s2")], GAME, tmp_path, "")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["flagged"] for row in csv.DictReader(file)] == ["a", ""]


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
    (tmp_path / "config.yaml").write_text("seed: 918273645\n")
    assert grade("class").returncode == 0
    html = (tmp_path / "reports/students/chen.html").read_text()
    assert "IndexError" in html and "What your code printed" in html
    for private in (tmp_path, ROOT, sys.prefix, 918273645, "aroha", "grade ", "best_totals"):
        assert str(private) not in html
    assert "aroha and bashir 100% match" in words((tmp_path / "reports/index.html").read_text())


@pytest.mark.parametrize("count", [2, 3, 6, 32, 100])
@pytest.mark.parametrize("thickness", [0, 7, 250])
def test_the_picture_labels_every_piece_and_marks_both_moves(count, thickness):
    svg = draw((thickness,) * count, [], 0, [count - 1])
    texts = [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]
    assert texts == [*[str(thickness)] * count, *map(str, range(count)), "played", "better"]
    assert len(svg) < 1_800 + 160 * count


def test_the_picture_shows_who_took_what():
    groups = ElementTree.fromstring(draw((5, 6, 7, 8, 9), [0, 1, 4], None, [])).findall(".//{*}g")
    by_ink = {group.get("fill"): [text.text for text in group] for group in groups}
    assert (by_ink[LOOKS["first"][1]], by_ink[LOOKS["second"][1]]) == (["5", "9"], ["6"])


def test_stepping_through_the_game_on_screen_and_on_paper(page, tmp_path):
    publish([result(findings=POOR)], tmp_path)
    page.goto((tmp_path / "students/s1.html").as_uri())
    shown = page.locator(".steps > li:visible")
    assert "piece 0" in shown.inner_text()
    page.get_by_role("button", name="Next").click()
    assert "Your code (player 2): piece 1" in shown.inner_text()
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    assert "It goes wrong here" in shown.inner_text()
    page.emulate_media(media="print")
    assert shown.count() == 4
    page.emulate_media(media="screen")
    page.set_content(re.sub("(?s)<script>.*", "", student_page(result(findings=POOR), GAME)))
    assert shown.count() == 4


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
    assert page.locator(".pair .listing").count() == 2
    page.locator("#table tbody a").first.click()
    page.wait_for_selector("#marks")
    check()
    assert "classmate" not in page.content() and len(requests) == 2
