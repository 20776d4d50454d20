"""The review's keys and buttons: letters only type, and nothing moves under the pointer."""

import random
import re

import pytest
from playwright.sync_api import expect
from review_page import (
    box,
    choose_part,
    click,
    find,
    finished,
    given,
    press,
    settled,
    status,
    trio,
    who,
)

from harness.marking.tutor_file import read_marks


def test_a_typed_number_is_taken_whole(tab):
    press(tab, "Alt+m", *"0.5")
    box(tab, "enter").to_contain_text("Give 0.5 of 1 to 3 students")
    assert given(tab, "d") == {}
    press(tab, "Enter")
    assert given(tab, "d") == trio(0.5)

    choose_part(tab, "b")
    find(tab, "max")
    for typed in "7", "1/2", "-1", "1,000", "1.2.3":
        press(tab, *typed, "Enter")
        box(tab, "hint").to_have_text("Type a mark from 0 to 6.")
        press(tab, "Escape")
    press(tab, *"1e0", "Enter")
    box(tab).to_have_value("1e0")
    assert given(tab, "b") == {}
    tab.fill("#comment", "2,5")
    press(tab, "Enter")  # a number alone is no comment, and the suggestion is not what was meant
    box(tab, "typed").to_have_value("2,5")
    assert given(tab, "b") == {}
    press(tab, "Enter")
    assert given(tab, "b") == {"Max Best": (2.5, "")}
    press(tab, "Alt+m", "1", "Alt+l")
    box(tab, "typed").to_have_value("")  # it stays with those whom it was typed for


@pytest.mark.parametrize("comment", ["fine, but", "just one total", "2 examples", "?", "- über"])
def test_a_comment_may_start_with_anything_and_be_as_slow_as_it_likes(tab, comment):
    tab.clock.install()
    tab.click("#guide h2")
    for character in comment:
        tab.keyboard.type(character)
        tab.clock.run_for(2000)
    assert given(tab, "d") == {}
    press(tab, "Alt+h", "Enter")
    assert given(tab, "d") == trio(0.5, comment)


def stored(home):
    file = read_marks(home / "tutor-marks.json")
    return file.marks, file.criteria


STATES = {
    "on a group": lambda tab: None,
    "on a button": lambda tab: tab.focus("#full"),
    "on a checkbox": lambda tab: tab.locator("#criteria input").first.focus(),
    "on a divider": lambda tab: tab.locator(".divider").first.focus(),
    "with text selected": lambda tab: tab.locator("#guide p").first.dblclick(),
    "in the Mark box": lambda tab: press(tab, "Alt+m"),
    "with a criterion ticked": lambda tab: press(tab, "Alt+1"),
    "with full marks chosen": lambda tab: press(tab, "Alt+f"),
    "with undo chosen": lambda tab: press(tab, "Alt+u"),
    "in the list of keys": lambda tab: press(tab, "F1"),
    "in Find": lambda tab: press(tab, "Alt+g"),
    "in a new criterion": lambda tab: press(tab, "Alt+a"),
    "choosing a criterion": lambda tab: press(tab, "Alt+c"),
    "on one student": lambda tab: press(tab, "Alt+s"),
    "as names are hidden": lambda tab: press(tab, "Alt+y"),
    "after a reload": lambda tab: tab.reload(),
}


def type_at_random(tab, chance):
    """Checks that every character reached one box, in order."""
    keys = [chr(code) for code in range(32, 127)] + [*"zhfeujkx0125"] * 4
    text = "".join([chance.choice(keys[1:]), *chance.choices(keys, k=11)])
    for character in text:
        tab.keyboard.type(character)
        if pause := chance.choice([0, 0, 0, 400, 600, 5000]):
            tab.clock.run_for(pause)
    expect(tab.locator(":focus")).to_have_value(
        re.compile(re.escape(text).replace("/", r"\/") + "$")
    )
    return text


def test_random_typing_in_every_state_changes_no_mark_and_loses_no_character(
    review, open_tab, reviewed
):
    server, chance = review(), random.Random(21)
    tab = open_tab(server.url, "c")
    tab.clock.install()
    press(tab, "Enter")
    choose_part(tab, "d")
    marks = stored(reviewed)
    for state, enter in STATES.items():
        enter(tab)
        type_at_random(tab, chance)
        assert stored(reviewed) == marks, state
        if tab.locator("dialog[open]").count():
            press(tab, "Escape")
        tab.fill("#typed", "")
        tab.fill("#comment", "")

    held = []
    tab.route(re.compile(r"/marks\?"), held.append)
    tab.keyboard.press("Alt+z")
    tab.keyboard.press("Enter")
    text = type_at_random(tab, chance)  # while a mark is being saved
    those = tab.inner_text("#who")
    held[0].continue_()
    box(tab, "hint").to_contain_text("Saved (d)")
    box(tab).to_have_value(text)
    assert tab.inner_text("#who") == those

    marks = stored(reviewed)
    tab.unroute_all()
    server.kill()
    server.wait()
    press(tab, "Enter")
    box(tab, "alert").to_be_visible()
    text += type_at_random(tab, chance)  # with the server gone
    box(tab).to_have_value(text)
    assert stored(reviewed) == marks


def test_typing_never_changes_who_the_mark_is_for(tab):
    find(tab, "ann")
    press(tab, *"Good", "Escape", *["Backspace"] * 4, *"Good")
    who(tab).to_have_text("ann")
    click(tab, "2 students")
    press(tab, *"Good try", "Alt+h", "Enter")
    assert given(tab, "d") == dict.fromkeys(["bob", "cyd"], (0.5, "Good try"))
    press(tab, "Alt+q")
    box(tab).to_have_value("Good")


def test_what_is_typed_before_the_class_has_loaded_is_kept(review, page):
    held = []
    page.route(re.compile(r"/class\?"), held.append)
    with page.expect_request(re.compile(r"/class\?")):
        page.goto(review().url)
    page.keyboard.type("fine")
    page.keyboard.press("Enter")
    held[0].continue_()
    status(page).to_have_text("1 not saved")
    box(page).to_have_value("fine")


def test_only_enter_saves_and_a_held_key_or_double_click_marks_no_one_unseen(tab, reviewed):
    marks = stored(reviewed)
    for key in "zhferujknpwbqxsldviot1230":
        press(tab, f"Alt+{key}")
    assert stored(reviewed) == marks
    press(tab, "Escape", "Escape")
    choose_part(tab, "c")
    tab.keyboard.down("Enter")
    box(tab, "hint").to_contain_text("Saved")
    marks = stored(reviewed)
    tab.keyboard.down("Enter")
    tab.keyboard.up("Enter")
    tab.hover("#zero")
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    settled(tab)
    assert stored(reviewed) == marks


def test_same_again_repeats_a_mark_and_its_ticks_but_never_over_what_is_typed(tab):
    press(tab, "Alt+Enter", "Alt+1", *"Only for these", "Enter")
    following = tab.inner_text("#who b")
    press(tab, "x", "Alt+Enter")
    settled(tab)
    assert given(tab, "d") == trio(0.5, "Only for these")
    press(tab, "Backspace")
    box(tab, "again").to_contain_text(f"Same again: 0.5 and 1 tick to {following}")
    press(tab, "Alt+Enter")
    settled(tab)
    assert given(tab, "d")[following] == (0.5, "")
    press(tab, "Alt+b")
    expect(tab.locator("#criteria input").first).to_be_checked()


def test_on_a_mac_option_types_and_control_commands(review, page):
    page.add_init_script("Object.defineProperty(navigator, 'platform', {value: 'MacIntel'})")
    page.goto(review().url)
    choose_part(page, "d")
    expect(page.locator("#full kbd")).to_have_text("Ctrl+F, Enter")
    cdp = page.context.new_cdp_session(page)
    option_3 = {"type": "keyDown", "key": "#", "text": "#", "code": "Digit3", "modifiers": 1}
    cdp.send("Input.dispatchKeyEvent", option_3)
    expect(page.locator("#criteria :checked")).to_have_count(0)
    press(page, "Control+1", "Control+f", "Enter")
    assert {mark for mark, _ in given(page, "d").values()} == {1}


def test_keys_work_on_other_layouts_and_altgr_types(tab):
    def send(key, code, **modifiers):
        tab.dispatch_event("#comment", "keydown", {"key": key, "code": code, **modifiers})

    send("ż", "KeyZ", altKey=True, ctrlKey=True)  # Polish
    send("2", "Numpad2", altKey=True)  # a character's number, on Windows
    status(tab).to_have_text("Saved")
    send("&", "Digit1", altKey=True)  # French
    send("а", "KeyF", altKey=True)  # Russian
    box(tab, "typed").to_have_value("1")
    send("z", "KeyY", altKey=True)  # German
    box(tab, "typed").to_have_value("0")
    expect(tab.locator("#criteria input").first).to_be_checked()


PLACES = """() => Object.fromEntries(
    [...document.querySelectorAll("button[id]:not([id^=group]), #comment, #typed, #parts button")]
        .map((each, n) => [each.id || n, JSON.stringify(each.getBoundingClientRect())])
        .filter(([id]) => id != "escape"))"""


def test_nothing_moves_under_the_pointer(tab, grade):
    press(tab, "Alt+j")
    first, places = tab.inner_text("#who b").split(" · ")[0], tab.evaluate(PLACES)
    press(tab, "Alt+k", "Alt+h", "Enter", *"Say which")  # just after a mark
    assert tab.evaluate(PLACES) == places
    tab.locator("#criteria label").last.click()
    assert tab.evaluate(PLACES) == places
    click(tab, "Give 0 to")
    assert given(tab, "d") == trio(0.5) | {first: (0, "Say which")}
    press(tab, "Alt+b")
    assert grade("mark", first, "d", "1").returncode == 0
    click(tab, "Give 0.5 to")
    box(tab, "alert").to_be_visible()
    assert tab.evaluate(PLACES) == places


def test_a_class_is_marked_with_the_keys_alone(review, page, reviewed):
    server = review(launch=True)
    page.goto(server.url)
    who(page).to_be_visible()
    while page.locator("#finished").is_hidden():
        press(page, *([] if page.locator("#enter.primary").count() else ["Alt+1"]), "Enter")
    box(page, "finished").to_contain_text("Everything is marked")
    box(page, "finished").to_contain_text("grade export moodle SHEET")
    type_at_random(page, random.Random(1))
    assert finished(server, reviewed) == {"a": 2, "b": 6, "c": 1, "d": 0.5}


def test_a_class_is_marked_with_the_mouse_alone(review, open_tab, reviewed):
    server = review()
    tab = open_tab(server.url)
    for opener in "Keys", "Find", "Add criterion", "Change one":
        click(tab, opener)
        click(tab, "Close")
        click(tab, opener)
        tab.mouse.click(5, 700)
        expect(tab.locator("dialog[open]")).to_have_count(0)
    titles = tab.locator("#parts button > :first-child")
    assert titles.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")

    tab.locator("article", has_text="cyd").click()
    click(tab, "Take out cyd")
    click(tab, "Put back")
    for key in ".25":
        tab.locator(f"[data-types='{key}']").click()
    click(tab, "Give 0.25 of 1 to 3 students")
    click(tab, "Find")
    tab.locator("#choices button", has_text="bob").click()
    click(tab, "Remove the mark of bob")
    assert set(given(tab, "d")) == {"ann", "cyd"}
    click(tab, "The class")
    while tab.inner_text("#waiting") != "Nothing waits":
        if not tab.locator("#enter.primary").count():
            tab.locator("#criteria label").last.click()
        tab.click("#enter")
        status(tab).to_have_text("Saved")
    assert finished(server, reviewed) == {"a": 2, "b": 6, "c": 1, "d": 0.25}
