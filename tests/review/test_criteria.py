"""Criteria in the review: ticked, added, changed for everyone, and shown on every page."""

import math
import random

from conftest import results_in
from playwright.sync_api import expect
from review_page import (
    all_sent,
    box,
    choose_part,
    click,
    eventually,
    find,
    given,
    press,
    restart,
    status,
    trio,
)

from harness.marking.criteria import total
from harness.model.marks import Criterion
from harness.workspace.mark_requests import read_number


def criterion_box(tab):
    return expect(tab.locator("#criterion-save"))


def test_the_mark_follows_the_ticks_unless_a_number_is_typed(tab, reviewed):
    press(tab, "Alt+1", "Alt+2")
    box(tab, "enter").to_contain_text("Give 1 of 1 to 3 students")
    tab.locator("#criteria label").first.click()
    box(tab, "enter").to_contain_text("Give 0.5 of 1 to 3 students")
    assert given(tab, "d") == {}
    press(tab, "Enter")
    assert given(tab, "d") == trio(0.5)
    find(tab, "bob")
    choose_part(tab, "d")
    press(tab, "Alt+m", *"0.75", "Enter", "Alt+1", "Enter")
    assert given(tab, "d")["bob"] == (0.75, "")
    press(tab, "Escape")
    box(tab, "typed").to_have_value("0.75")
    press(tab, *["Backspace"] * 4, "Enter")
    assert given(tab, "d")["bob"] == (1, "")
    choose_part(tab, "c")
    press(tab, "Alt+2", "Enter", "Alt+b", "Alt+2")  # the suggestion of 1 does not come back
    box(tab, "enter").to_contain_text("Type a mark")

    page = reviewed / "reports/students/ann.html"
    assert eventually(lambda: "Solves the row" in page.read_text())
    assert "Sees that the opening" not in page.read_text()
    assert eventually(lambda: results_in(reviewed / "reports")["bob"]["parts"]["d"]["mark"] == 1)
    assert eventually(lambda: "Counts the work" in page.read_text())
    assert eventually(
        lambda: (reviewed / "reports/index.html").read_text().count('"count">3<') == 2
    )
    tab.goto((reviewed / "reports/index.html").as_uri())
    expect(tab.locator("#criteria .count")).to_have_text([*"0000030", "1", "3", "0"])


def test_criteria_are_added_for_code_and_the_mark_stays_within_the_part(tab):
    choose_part(tab, "b")
    find(tab, "max")
    press(tab, "Alt+a", *"Swaps <the> ends", "Escape", "Alt+a", "Enter", *"-7")
    box(tab, "criterion-text").to_have_value("Swaps <the> ends")
    criterion_box(tab).to_contain_text("Give points from -6 to 6")
    press(tab, "Backspace", "1", "Enter")
    box(tab, "enter").to_contain_text("These ticks earn nothing. Type 3")
    for text in "A table", "A recurrence":
        press(tab, "Alt+a", *text, "Tab", "4", "Enter")
    box(tab, "enter").to_contain_text("Give 6 of 6 to Max Best")
    press(tab, "Alt+3", "Enter")
    assert given(tab, "b") == {"Max Best": (3, "")}

    press(tab, "Alt+a", *"a TABLE", "Tab", "1", "Enter")
    box(tab, "alert").to_contain_text("already has the criterion")
    press(tab, "Escape")
    choose_part(tab, "b")
    press(tab, "Alt+c", *"table", "Enter")
    box(tab, "criterion-remove").to_be_hidden()
    press(tab, "Escape", "Alt+c", *"recurrence", "Enter")
    tab.hover("#criterion-remove")
    tab.mouse.down(click_count=2)  # as when the choice above was double-clicked
    tab.mouse.up(click_count=2)
    click(tab, "Remove it")
    expect(tab.locator("#criteria span")).to_have_text(["Swaps <the> ends", "A table"])


def test_a_half_typed_criterion_is_counted_as_unsaved_and_outlives_a_restart(review, open_tab):
    server = review()
    tab = open_tab(server.url)
    press(tab, "Alt+a", *"Says wh")
    status(tab).to_have_text("1 not saved")
    press(tab, "Escape", "Alt+c", "Enter", "End", "!")
    status(tab).to_have_text("2 not saved")
    all_sent(tab)
    tab = open_tab(restart(review, server).url, "c")
    press(tab, "Alt+q", "End", "y", "Tab", "0", "Enter")
    box(tab, "criteria").to_contain_text("Says why")
    press(tab, "Enter", "Alt+q")
    assert tab.input_value("#criterion-text").endswith("!")
    click(tab, "Discard what is typed")
    box(tab, "criteria").not_to_contain_text("!")
    status(tab).to_have_text("Saved")


def test_the_page_reads_numbers_and_totals_ticks_as_the_server_does(tab):
    chance = random.Random(1)
    texts = ["".join(chance.choices("0015.,+-− e５", k=chance.randint(0, 5))) for _ in range(2000)]
    script = "async texts => texts.map((await import('/static/dom.js')).readNumber)"
    for text, read in zip(texts, tab.evaluate(script, texts), strict=True):
        assert read == read_number(text) or (math.isnan(read) and math.isnan(read_number(text)))
    for out_of in 1, 2 / 3, 0.7 + 0.1:
        ticks = [chance.choices([0.1, 0.25, 1 / 3, -0.2, 0], k=n % 7) for n in range(200)]
        script = """async ([points, ticks]) => {
            const { total } = await import('/static/criteria.js');
            const listed = (each) => each.map((points, id) => ({ id, points }));
            return ticks.map((each) => total({ points, criteria: listed(each) }, [...each.keys()]));
        }"""
        totals = [total([Criterion("", "", points) for points in each], out_of) for each in ticks]
        assert tab.evaluate(script, [out_of, ticks]) == totals
        assert (min(totals), max(totals)) == (0, out_of)


def test_a_change_says_how_many_marks_move_and_can_be_undone(review, open_tab, grade, reviewed):
    grade("mark", "eve", "d", "1", "--tick", "1")
    server = review()
    tab = open_tab(server.url)
    click(tab, "3 students")
    press(tab, "Alt+1", "Enter", "Alt+c", "Enter")
    tab.fill("#criterion-text", "Has n openings")
    criterion_box(tab).to_contain_text("Change it for 4 students: 0 marks will move")
    tab.fill("#criterion-points", "0,25")
    criterion_box(tab).to_contain_text("Change it for 4 students: 3 marks will move")

    grade("mark", "Max Best", "d", "--tick", "1")
    press(tab, "Enter")
    box(tab, "alert").to_contain_text("Check how many will now move")
    press(tab, "Escape", "Alt+c", "Enter")
    click(tab, "Change it for 5 students: 4 marks will move")
    assert given(tab, "d") == trio(0.25) | {"eve": (1, ""), "Max Best": (0.25, "")}
    assert eventually(
        lambda: "Has n openings" in (reviewed / "reports/students/eve.html").read_text()
    )
    find(tab, "ann")
    box(tab, "cards").to_contain_text("A criterion changed: 0.25/1")

    tab = open_tab(restart(review, server).url)
    click(tab, "Undo and move 4 marks: changing the criterion")
    assert given(tab, "d") == trio(0.5) | {"eve": (1, ""), "Max Best": (0.5, "")}
    box(tab, "criteria").to_contain_text("Sees that the opening")


def test_tutors_who_changed_one_criterion_differently_settle_it(review, open_tab, grade, reviewed):
    def change_to(points):
        server = review()
        tab = open_tab(server.url)
        press(tab, "Alt+c", "Enter")
        tab.fill("#criterion-points", points)
        press(tab, "Enter")
        server.kill()
        server.wait()

    grade("mark", "ann", "d", "--tick", "1")
    shared = (reviewed / "tutor-marks.json").read_bytes()
    change_to("1")
    theirs = (reviewed / "tutor-marks.json").replace(reviewed / "theirs.json")
    (reviewed / "tutor-marks.json").write_bytes(shared)
    change_to("0.25")
    done = grade("mark", "--combine", theirs)
    assert (done.returncode, "disagree on a criterion" in done.stdout) == (1, True)
    assert grade("mark", "--undo").returncode == 0  # the mark, and not the combining
    assert "disagree on a criterion" in grade("mark", "--accept-suggested").stdout
    grade("mark", "ann", "d", "--tick", "1")
    tab = open_tab(review().url)
    click(tab, "check")
    press(tab, "Enter")
    box(tab, "criterion-dispute").to_contain_text("(0.25) counts for now")
    press(tab, "Enter")
    expect(tab.locator(".flagged")).to_have_count(0)
    assert given(tab, "d") == {"ann": (0.25, "")}
    assert grade("mark", "--combine", theirs).returncode == 0
