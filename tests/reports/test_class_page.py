"""The class page: what it says, and how it behaves in a browser and on paper."""

import io
import json
import re
import shlex
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from pypdf import PdfReader

from harness.model.folder import find_folder, load_assignment
from harness.model.marks import Mark, MarkChange, Result
from harness.model.records import Cause, Failure, Findings, Growth, Mend, Record
from harness.reports.overview import write_overview
from harness.reports.summary import spread

CAKE = load_assignment(find_folder("cake", Path()))
CODE = (Path(__file__).parents[1] / "samples/pickers/bottom-up/cake_picker.py").read_text()
GAME = replace(CAKE, parts=CAKE.parts[:2])
SIX = replace(CAKE, parts=tuple(replace(CAKE.parts[1], label=label) for label in "abcdef"))
RIGHT = Findings("optimal", "", growth=Growth("polynomial", (), 2))
SLOW = replace(RIGHT, growth=Growth("exponential", ()))
UNNAMED = Findings("suboptimal", "", failure=Failure("Poor.", (5, 7, 9, 6), {"moves": (0, 1)}))
POOR = replace(UNNAMED, cause=Cause("greedy", "Still greedy", "", "Look further."))
MENDED = replace(UNNAMED, mend=Mend("cake_picker.py", (12,), 1, ""))
WAITS = Mark(None, 1.75, 2, "Your tutor will read it.")


def result(id="s1", findings=RIGHT, a=WAITS, b=6.0, code="", **fields):
    record = Record(id, id, "", {"b": findings}, {}, {"cake_picker.py": code}, **fields)
    return Result(record, {"a": a, "b": Mark(b, b, 6, "As it played.")})


def six_results(count):
    kinds = [RIGHT, SLOW, POOR, MENDED, replace(RIGHT, doubts=("It wrote a log.",)), RIGHT, RIGHT]
    for at in range(count):
        findings = {label: kinds[(at + step) % 7] for step, label in enumerate("abcdef")}
        marks = {
            label: Mark(None if found.doubts else 6 * found.passed, None, 6, "As it played.")
            for label, found in findings.items()
        }
        yield Result(Record(f"s{at}", f"Alexandra Example-{at}", "", findings, {}, {}), marks)


def words(html):
    visible = re.sub(r"<(style|script).*?</\1>", "", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", visible)).split())


def publish(results, folder, assignment=GAME, changes=()):
    write_overview(results, assignment, folder, "", changes)
    return (folder / "index.html").as_uri()


def listed(page):
    return page.locator("#table tbody th a").all_inner_texts()


def test_waiting_marks_are_in_no_bar_and_leave_no_mean():
    found = spread([None, None, 0, 1.5, 2.4, 2.5], 2.5)
    assert found.bars == [("0", 1), ("1", 1), ("2", 1), ("2.5", 1)]
    assert (found.waiting, found.mean) == (2, None)
    assert spread([0, 1.5, 2.4, 2.5], 2.5).mean == 1.6
    assert spread([100, 99], 100).bars[-2:] == [("99", 1), ("100", 1)]


def test_the_class_page_says_why_marks_wait_and_offers_commands(tmp_path):
    held = result("held", replace(RIGHT, doubts=("It wrote a log.",)), b=None, notes=("Renamed.",))
    flagged = result("-it's $(x)", POOR, Mark(2, 2, 2, "", True, flag="Handed in again."))
    write_overview([held, flagged], GAME, tmp_path, "--reports 'my reports'")
    html = (tmp_path / "index.html").read_text()
    for why in ("It wrote a log.", "Renamed.", "Handed in again.", "Your tutor will read it."):
        assert why in words(html)
    commands = [shlex.split(unescape(each)) for each in re.findall('"command">(.*?)<', html)]
    assert all(each[-2:] == ["--reports", "my reports"] for each in commands)
    assert [each[1:-2] for each in commands] == [
        ["review"],
        ["mark", "--cause", "greedy", "b", "VALUE", "--comment", "TEXT"],
        ["play", "--replay=-it's $(x)"],
    ]


@pytest.mark.parametrize("play", [None, "print('hello')", "parser.add_argument('--replay')"])
def test_a_replay_is_offered_only_where_the_assignment_has_one(play, tmp_path):
    if play:
        (tmp_path / "play.py").write_text(play)
    publish([result(findings=POOR)], tmp_path, replace(GAME, folder=tmp_path))
    assert ("--replay" in (tmp_path / "index.html").read_text()) == ("--replay" in (play or ""))


def test_a_group_is_not_named_after_one_members_title(tmp_path):
    def looks(depth):
        return replace(POOR, cause=Cause("short-lookahead", f"Looks {depth} ahead", "", ""))

    write_overview([result("s1", looks(2)), result("s2", looks(8))], GAME, tmp_path, "")
    text = words((tmp_path / "index.html").read_text())
    assert re.search("2Short lookahead .*Who Looks 2 ahead: ?s1 Looks 8 ahead: ?s2", text)


def test_an_empty_class_has_its_files(tmp_path):
    write_overview([], GAME, tmp_path, "")
    assert json.loads((tmp_path / "results.json").read_text())["submissions"] == []


def test_the_table_sorts_and_filters_with_waiting_marks_last(page, tmp_path):
    marks = {"s10": 6, "Zoë": None, "s9": 0, "s2": 2.5}
    results = [result(id, RIGHT if b == 6 else POOR, b=b) for id, b in marks.items()]
    page.goto(publish(results, tmp_path))
    names = page.locator("#table tbody th")
    for heading, order in [
        ("(b)", ["s9", "s2", "s10", "Zoë"]),
        ("(b)", ["s10", "s2", "s9", "Zoë"]),
        ("Student", ["s2", "s9", "s10", "Zoë"]),
    ]:
        page.get_by_role("button", name=heading).click()
        assert [name.strip() for name in names.all_inner_texts()] == order
    page.select_option("#choice", "bad")
    assert names.count() == 3
    page.fill("#search", "ZOE greedy")
    assert names.inner_text().strip() == "Zoë"


def test_a_large_class_is_shown_in_part_but_searched_in_full(page, tmp_path):
    write_overview([result(f"s{at}") for at in range(250)], GAME, tmp_path, "")
    page.goto((tmp_path / "index.html").as_uri())
    rows = page.locator("#table tbody tr")
    page.fill("#search", "s249")
    assert rows.count() == 1
    page.fill("#search", "")
    assert rows.count() == 200
    page.click("#more")
    assert rows.count() == 250


def test_back_returns_to_the_same_rows_under_the_same_controls(page, tmp_path):
    (tmp_path / "students").mkdir()
    (tmp_path / "students/s2.html").write_text("A student's page")
    page.goto(publish([result("s1"), result("s2", POOR, b=1), result("s3", POOR, b=0)], tmp_path))
    page.select_option("#choice", "bad")
    page.fill("#search", "greedy")
    page.get_by_role("button", name="(b)").click()
    page.click("nav a[href='#students']")
    page.click("#table a:has-text('s2')")
    page.wait_for_url("**/s2.html")
    page.go_back()
    assert (page.input_value("#choice"), page.input_value("#search")) == ("bad", "greedy")
    assert listed(page) == ["s3", "s2"]


def test_a_printed_table_repeats_its_headings_and_says_who_is_left_out(page, tmp_path):
    page.goto(publish([result(f"s{at}", POOR if at else RIGHT) for at in range(230)], tmp_path))

    def printed():
        return [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]

    assert "students are listed" not in "".join(printed())
    page.select_option("#choice", "bad")
    sheets = [text for text in printed() if "Not optimal" in text]
    assert len(sheets) > 2 and all("Verdict" in text and "Growth" in text for text in sheets)
    assert "Only 229 of 230 students are listed: Faulty" in sheets[0] and "s229" in sheets[-1]


def test_search_and_the_growth_sort_go_by_meaning(page, tmp_path):
    cubic = replace(RIGHT, growth=Growth("polynomial", (), 3, within=False))
    found = {"s101": SLOW, "s102": POOR, "s103": cubic, "s104": RIGHT}
    page.goto(publish([result(*each) for each in found.items()], tmp_path))
    for typed, who in {
        "optimal": ["s101", "s103", "s104"],
        "Not  optimal": ["s102"],
        "polynomial": ["s103", "s104"],
        "too slow": ["s103"],
        "expon": ["s101"],
        "103": ["s103"],
        "": list(found),
    }.items():
        page.fill("#search", typed)
        assert listed(page) == who
    for order in ["s104", "s103", "s101", "s102"], ["s101", "s103", "s104", "s102"]:
        page.get_by_role("button", name="Growth").click()
        assert listed(page) == order


def test_groups_go_by_size_whether_or_not_they_have_a_cause(page, tmp_path):
    found = [POOR, UNNAMED, UNNAMED, UNNAMED, MENDED, MENDED]
    page.goto(publish([result(f"s{at}", each) for at, each in enumerate(found)], tmp_path))
    assert page.locator("#causes .fold > summary").all_text_contents() == [
        "5Not optimal",
        "1Still greedy",
    ]
    assert "1 edit mends it: cake_picker.py, line 12" in page.inner_text("#table")


def test_matching_lines_are_side_by_side_under_their_own_numbers(page, tmp_path):
    other = Path(__file__).parents[1] / "samples/pickers/cubic/cake_picker.py"
    first, second = CODE, other.read_text().replace("class ", "class Old")
    copy = "#\n" * 400 + second.replace("    def ", "    # Mine.\n    def ") + first
    page.goto(publish([result("s1", code=first + second), result("s2", code=copy)], tmp_path))
    page.click(".ring summary .tag")
    rows = page.locator(".ring .pair tr:has(.marked ~ .marked)").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    assert len(rows) > 0.8 * page.locator(".ring .pair .marked").count() / 2 > 10
    for _, left, number, right in rows:
        assert left == right == copy.split("\n")[int(number) - 1]


def test_back_returns_to_the_folds_that_were_open(page, tmp_path):
    page.goto(publish([result("s1", POOR), result("s2")], tmp_path))
    (tmp_path / "students").mkdir()
    (tmp_path / "students/s1.html").write_text("<h1>s1</h1>")
    page.click("#causes .fold > summary")
    page.click("#causes .who > summary")
    page.click("#causes .names a")
    page.wait_for_url("**/s1.html")
    page.go_back()
    assert page.locator("#causes .names a").is_visible()


def test_one_copy_of_the_model_answer_is_listed(page, tmp_path):
    model = (CAKE.folder / "cake_picker.py").read_text()
    page.goto(publish([result("s1", code=CODE), result("s2", code=model)], tmp_path))
    assert page.locator("#model summary").all_inner_texts() == [
        "s2 and the model answer 100% match"
    ]


def test_six_code_parts_each_have_their_place_and_fit_the_window(page, tmp_path):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(publish(list(six_results(7)), tmp_path, SIX))
    assert page.evaluate("table.parentNode.scrollWidth <= table.parentNode.clientWidth")
    assert page.locator("#spread .bars").count() == 7
    assert page.locator("#causes h3").count() == 6
    assert page.text_content("#waiting").count("It wrote a log.") == 6
    assert "--cause greedy f VALUE" in page.text_content("#causes")
    first = page.locator("#table tbody tr").first
    assert first.locator(".verdict").all_inner_texts()[2] == "Not optimal"
    assert "(c) Still greedy" in first.inner_text() and "--replay=s0" in first.inner_text()
    page.get_by_role("button", name="(c)").click()
    assert listed(page)[-1] == "Alexandra Example-2"  # the one whose (c) waits


def test_changed_marks_show_the_exported_first_and_falls_stand_out(page, tmp_path):
    changes = [
        MarkChange("s1", "s1", "b", None, 6, "The hand-in has changed.", False),
        MarkChange("gone", "<i>Gone", "b", 6, 4, "The rubric has changed.", False),
        MarkChange("s2", "s2", None, 7, 8, "An extension was given.", True),
    ]
    page.goto(publish([result("s1"), result("s2")], tmp_path, changes=changes))
    assert [" ".join(row.split()) for row in page.locator("#changes tbody").all_inner_texts()] == [
        "s2 exported Total 7 8 An extension was given.",
        "<i>Gone (b) 6 ▼ fell to 4 The rubric has changed.",
        "s1 (b) waiting 6 The hand-in has changed.",
    ]


def test_a_total_that_waits_for_a_time_says_so(tmp_path):
    publish([replace(result(a=Mark(2, 2, 2, "")), untimed="Give the worksheet.")], tmp_path)
    text = words((tmp_path / "index.html").read_text())
    assert "Give the worksheet. s1" in text and "Nothing waits" not in text


def test_what_students_wrote_stays_text_and_fits_a_phone(page, tmp_path):
    bad = '"><img src=x></pre></script>' + "W" * 300
    findings = replace(POOR, cause=Cause(bad, bad, bad, bad), mend=Mend(bad, (1,), 1, bad))
    code = f"{(CAKE.folder / 'cake_picker.py').read_text()}\nx = {bad!r}"
    results = [result(id, findings, code=code, notes=(bad,)) for id in (bad, "s2")]
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(publish(results, tmp_path, changes=[MarkChange("s0", bad, "b", 1, 0, bad, True)]))
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.locator("img").count() == 0 and "<img src=x>" in page.inner_text("#model")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
