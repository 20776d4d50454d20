"""In the review, nothing that is typed or saved is lost, or overwritten unseen."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from review_page import (
    USUAL,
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
    switch_to,
    trio,
    who,
)


def test_a_comment_stays_with_the_group_that_a_student_is_taken_out_of(tab, reviewed):
    press(tab, "Alt+n", *"Why?", "Alt+x")
    box(tab, "comment-label").to_have_text("Comment for bob")
    status(tab).to_have_text("1 not saved")
    press(tab, "Alt+h", "Enter")
    who(tab).to_have_text("2 students: ann, cyd")
    press(tab, "Alt+f", "Enter")
    assert given(tab, "d") == trio(1, "Why?") | {"bob": (0.5, "")}
    status(tab).to_have_text("Saved")
    assert eventually(lambda: "Why?" in (reviewed / "reports/students/ann.html").read_text())


def test_the_last_mark_can_be_gone_back_to_for_a_comment(tab):
    press(tab, "Alt+h", "Enter", "Alt+b", *"Say which", "Enter")
    assert given(tab, "d") == trio(0.5, "Say which")


def test_removing_a_mark_keeps_its_comment(tab, reviewed):
    press(tab, *"Why?", "Alt+h", "Enter", "Alt+b")
    click(tab, "Remove the mark of 3 students")
    assert given(tab, "d") == {}
    tab.reload()
    box(tab).to_have_value("Why?")
    status(tab).to_have_text("Saved")
    press(tab, "Alt+f", "Enter")
    assert given(tab, "d") == trio(1, "Why?")
    press(tab, "Alt+b", "Alt+r", "Enter", "Alt+r")
    box(tab, "enter").to_contain_text("Remove the comment of 3 students")
    press(tab, "Enter")
    box(tab).to_have_value("")
    expect(tab.locator(".history").first).to_contain_text("1/1 “Why?”")


def test_a_student_stays_out_through_a_reload_and_another_tabs_marks(tab, open_tab):
    press(tab, "Alt+n", "Alt+x", *"Yours")
    tab.reload()
    who(tab).to_have_text("bob")
    other = open_tab(tab.url, "c")
    press(other, "Alt+f", "Enter")
    switch_to(tab)
    box(tab, "waiting").to_have_text(other.inner_text("#waiting"))
    who(tab).to_have_text("bob")
    press(tab, "Alt+z", "Enter")
    assert given(tab, "d") == {"bob": (0, "Yours")}


def test_a_group_that_changed_in_another_tab_must_be_seen_again(tab, open_tab):
    other = open_tab(tab.url)
    find(other, "bob")
    press(other, "Alt+h", "Enter")
    switch_to(tab)
    box(tab, "alert").to_contain_text("changed elsewhere")
    press(tab, "Alt+f", "Enter")
    assert given(tab, "d") == {"bob": (0.5, "")}
    press(tab, "Escape", "Enter")
    assert given(tab, "d") == trio(1) | {"bob": (0.5, "")}


def test_a_comment_from_a_second_browser_is_shown_and_kept(tab, page):
    page.goto(tab.url)
    choose_part(page, "d")
    press(tab, *"Mine")
    press(page, *"Theirs", "Alt+f", "Enter")
    press(tab, "Alt+h", "Enter")
    box(tab, "alert").to_contain_text("Not saved")
    box(tab).to_have_value("Theirs\nMine")
    expect(tab.locator(".history").first).to_contain_text("1/1 “Theirs”")
    press(tab, "Escape", "Enter")
    assert given(tab, "d") == trio(1, "Theirs")
    press(tab, "Enter")
    assert given(tab, "d") == trio(0.5, "Theirs\nMine")


@pytest.mark.parametrize("newer", ["", "Newer"])
def test_an_older_draft_from_another_tab_never_comes_back_over_a_mark(tab, open_tab, newer):
    other = open_tab(tab.url)
    press(tab, *"Older", "Alt+z", "Alt+j")
    all_sent(tab)
    press(other, *newer)
    click(other, "Give 1 to 3 students")
    all_sent(other)
    other.reload()
    status(other).to_have_text("Saved")
    # The first tab still has what was typed in it, but does not save that unasked.
    tab.evaluate("dispatchEvent(new Event('focus'))")
    box(tab, "waiting").to_have_text(other.inner_text("#waiting"))
    press(tab, "Alt+q")
    box(tab, "enter").to_contain_text("its mark has changed")
    press(tab, "Enter")
    assert given(tab, "d") == trio(1, newer)


def test_a_found_student_stays_on_show_with_all_their_parts_and_their_total(tab):
    find(tab, "bob")
    expect(tab.locator("article")).to_have_count(4)
    box(tab, "heading").to_have_text("Total waits: 8 of 10 so far")
    press(tab, "Alt+k", "Alt+f", "Enter", "Alt+h", "Enter")
    who(tab).to_have_text("bob")
    assert given(tab, "c") == {"bob": (1, "")}
    box(tab, "heading").to_have_text("Total 9.5 of 10")
    press(tab, "Escape")
    expect(tab.locator("article")).to_have_count(1)


def test_a_refused_save_keeps_the_comment_and_never_says_saved(tab, grade):
    press(tab, *"Keep me")
    assert grade("mark", "bob", "d", "0.5").returncode == 0
    press(tab, "Alt+z", "Enter")
    box(tab, "alert").to_contain_text("Not saved")
    status(tab).to_have_text("Not saved")
    box(tab).to_have_value("Keep me")
    press(tab, "Escape", "Enter")
    assert given(tab, "d") == trio(0, "Keep me") | {"bob": (0.5, "")}
    status(tab).to_have_text("1 not saved")  # bob's copy
    press(tab, "Alt+q")
    who(tab).to_have_text("bob")


def test_undo_outlives_a_restart_and_the_history_shows_it(review, open_tab):
    server = review("--tutor", "First Tutor")
    tab = open_tab(server.url)
    press(tab, *"Good", "Alt+h", "Enter", "Alt+b", "Alt+f", "Enter")
    tab = open_tab(restart(review, server, "--tutor", "First Tutor").url, "c")
    click(tab, "Undo (d) for 3 students")
    assert given(tab, "d") == trio(0.5, "Good")
    stamp = r"\d+ \w+ \d{4} \d\d:\d\d, First Tutor: "
    history = [re.compile(stamp + what) for what in ("Undo: 0.5/1", "1/1", "0.5/1 “Good”")]
    expect(tab.locator("article").first.locator("li")).to_have_text(history)
    press(tab, "Alt+u", "Enter")
    assert given(tab, "d") == {}
    box(tab).to_have_value("Good")
    box(tab, "undo").to_contain_text("Nothing to undo")


def test_undo_spares_another_tutors_mark(tab, grade):
    press(tab, *"Good", "Alt+f", "Enter")
    assert grade("mark", "bob", "d", "1", "--tutor", "Another").returncode == 0
    click(tab, "Undo")
    box(tab, "alert").to_contain_text("changed elsewhere")
    assert given(tab, "d") == trio(1, "Good")


def test_a_new_page_after_a_restart_has_all_that_was_typed(review, open_tab, page):
    server = review()
    tab = open_tab(server.url)
    press(tab, "Alt+y", "Alt+1", *"Keep me", "Alt+m", *"0.25")
    all_sent(tab)
    page.goto(restart(review, server).url)
    who(page).to_contain_text("3 students: Student ")
    box(page).to_have_value("Keep me")
    box(page, "typed").to_have_value("0.25")
    expect(page.locator("#criteria input").first).to_be_checked()
    status(page).to_have_text("1 not saved")


@pytest.mark.parametrize("same_port", [True, False])
def test_a_tab_carries_on_after_a_restart(review, open_tab, same_port):
    server = review()
    tab = open_tab(server.url, "c")
    press(tab, "Alt+f", "Enter")
    choose_part(tab, "d")
    press(tab, "Alt+n", "Alt+x", *"Keep")
    server = restart(review, server, "--port", str(urlsplit(server.url).port if same_port else 0))
    press(tab, *" me", "Alt+h", "Enter")
    box(tab, "alert").to_contain_text("new address")
    tab.fill("#address", f"Review at {server.url}")
    tab.get_by_role("button", name="Carry on there").click()
    expect(tab).to_have_url(server.url)
    status(tab).to_have_text("1 not saved")
    press(tab, "Enter")
    assert (given(tab, "d"), given(tab, "c")) == ({"bob": (0.5, "Keep me")}, trio(1))


def test_a_typed_mark_is_not_given_unseen_to_work_that_has_changed(tab, grade, reviewed):
    find(tab, "bob")
    press(tab, *"Perfect", "Alt+f")
    (reviewed / "class/bob/answers.txt").write_text("(d) No idea.")
    assert grade("class", "--jobs", "1").returncode == 0
    tab.reload()
    box(tab, "enter").to_contain_text("The work or its mark has changed")
    press(tab, "Enter")
    assert given(tab, "d") == {}
    box(tab, "enter").to_contain_text("Give 1 of 1 to bob")


def test_an_earlier_mark_is_offered_and_restored(review, open_tab, grade, reviewed):
    grade("mark", "bob", "d", "0.5", "--comment", "Say more")
    (reviewed / "class/bob/answers.txt").write_text(USUAL + "\n\n\n")
    assert grade("class", "--jobs", "1").returncode == 0
    tab = open_tab(review().url)
    who(tab).to_have_text("2 students: ann, cyd")
    expect(tab.locator("#parts")).to_contain_text("1 earlier mark")
    click(tab, "Earlier mark.")
    expect(tab.locator(".earlier")).to_contain_text("0.5 of 1, “Say more”")
    assert given(tab, "d") == {}
    press(tab, "Alt+y")
    who(tab).to_contain_text("Student ")
    expect(tab.locator("body")).not_to_contain_text("bob")
    press(tab, "Alt+y")
    who(tab).to_have_text("bob")
    press(tab, "Alt+e", "Enter")
    assert given(tab, "d") == {"bob": (0.5, "Say more")}
    press(tab, "Alt+u", "Enter")
    assert given(tab, "d") == {}
    click(tab, "Restore 0.5")
    assert given(tab, "d") == {"bob": (0.5, "Say more")}


def test_a_flagged_mark_is_shown_and_confirmed(review, open_tab, grade, reviewed):
    grade("mark", "bob", "c", "0")
    unmarked = (reviewed / "tutor-marks.json").read_bytes()
    grade("mark", "ann", "d", "0")
    theirs = shutil.copy(reviewed / "tutor-marks.json", reviewed / "theirs.json")
    (reviewed / "tutor-marks.json").write_bytes(unmarked)
    grade("mark", "ann", "d", "1")
    grade("mark", "--combine", theirs)
    tab = open_tab(review().url)
    click(tab, "check")
    expect(tab.locator("article .flag")).to_contain_text("Another gave: 0")
    expect(tab.locator("#enter")).to_contain_text("Confirm 1 of 1 for ann")
    press(tab, "Enter")
    expect(tab.locator(".flagged")).to_have_count(0)
    assert given(tab, "d") == {"ann": (1, "")}
