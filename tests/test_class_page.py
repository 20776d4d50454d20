"""The class page."""

import json
import re
import shlex
from dataclasses import replace
from html import unescape

import pytest
from test_reports import CALLS, GAME, POOR, RIGHT, ROOT, publish, result, words

from harness.model.marks import Mark
from harness.model.records import Cause
from harness.reports.overview import write_overview
from harness.reports.summary import spread


def test_waiting_marks_are_in_no_bar_and_not_in_the_mean():
    found = spread([None, None, 0, 1.5, 2.4, 2.5], 2.5)
    assert found.bars == [("0", 1), ("1", 1), ("2", 1), ("2.5", 1)]
    assert (found.waiting, found.mean) == (2, 1.6)
    assert spread([100, 99], 100).bars[-2:] == [("99", 1), ("100", 1)]


def test_the_class_page_says_why_marks_wait_and_offers_commands(tmp_path):
    held = result("held", replace(RIGHT, doubt="It wrote a log."), b=None, notes=("Renamed.",))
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


@pytest.mark.parametrize("assignment", [CALLS, replace(GAME, public=ROOT / "tests/public")])
def test_no_replay_is_offered_where_there_is_no_game_to_play(assignment, tmp_path):
    write_overview([result(findings=POOR)], assignment, tmp_path, "")
    assert "--replay" not in (tmp_path / "index.html").read_text()


def test_a_group_is_not_named_after_one_members_title(tmp_path):
    def looks(depth):
        return replace(POOR, cause=Cause("short-lookahead", f"Looks {depth} ahead", "", ""))

    write_overview([result("s1", looks(2)), result("s2", looks(8))], GAME, tmp_path, "")
    text = words((tmp_path / "index.html").read_text())
    assert re.search("2Short lookahead Looks 2 ahead: ?s1 Looks 8 ahead: ?s2", text)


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
