"""`grade review`, through the real command and a real browser."""

import base64
import http.client
import io
import json
import os
import re
import shutil
import signal
import stat
import sys
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from conftest import ROOT, SAMPLES, results_in, reviewing, run_grade, sample
from courses import Course
from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

USUAL = "(a) [7, 9, 6, 5, 6]: 18, 19\n(c) O(n^2)\n(d) It has more choices.\n"
SCRIPT = "<script>document.title = 'ran'</script>"
SIGNED = (
    "Name: Jose Garcia\nStudent number: 20231234\n"
    "(d) Garcia thinks it is the same. Ask jg99@uni.example or s7654321.\n"
)
TWO_PARTS = """
from harness import Assignment, Calls, CodePart

def lists(rng, size):
    while True:
        yield (rng.choices(range(9), k=size),)

ASSIGNMENT = Assignment("week", "Lists", [
    CodePart("a", "Total", Calls("total.py", "total", lists), correct=4),
    CodePart("b", "Last", Calls("last.py", "last", lists), correct=2),
])
"""
# The page pauses after each letter and each mark. Tests of those pauses use Playwright's clock.
QUICK_TIMERS = """{
    const usual = setTimeout;
    setTimeout = (action, delay) => usual(action, delay / 20);
}"""
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OFFICE = "urn:oasis:names:tc:opendocument:xmlns"


def png(width, height):
    file = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(file, "PNG")
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def documents():
    word = f'<w:document xmlns:w="{WORD}"><w:body><w:p><w:r><w:t>See my photo.</w:t></w:r>'
    writer = (
        f'<office:document-content xmlns:office="{OFFICE}:office:1.0" xmlns:text='
        f'"{OFFICE}:text:1.0"><office:body><office:text><text:p>See my sketch.</text:p>'
        "</office:text></office:body></office:document-content>"
    )
    plot = {"image/png": base64.b64encode(png(30, 10)).decode()}
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["42\n"]},
        {"output_type": "display_data", "data": plot, "metadata": {}},
    ]
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": ["My working ", SCRIPT]},
        {"cell_type": "code", "metadata": {}, "source": ["print(6 * 7)"], "outputs": outputs},
    ]
    return {
        "answers.pdf": (SAMPLES / "answers" / "scan" / "answers.pdf").read_bytes(),
        "my answers.docx": zipped(
            {
                "word/document.xml": f"{word}<w:r><w:drawing/></w:r></w:p></w:body></w:document>",
                "word/media/image1.png": png(40, 20),
            }
        ),
        "sketch.odt": zipped({"content.xml": writer, "Pictures/1.png": png(50, 20)}),
        "working.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}),
        "notes.html": f"<h1>Notes</h1>{SCRIPT}",
        "drawing.svg": f'<svg xmlns="http://www.w3.org/2000/svg">{SCRIPT}</svg>',
        "damaged.pdf": b"%PDF-1.4 and no more",
        "huge.docx": zipped({"word/media/image1.png": bytes(40_000_000)}),
    }


@pytest.fixture(scope="module")
def marked_class(tmp_path_factory):
    right, greedy = sample("bottom-up"), sample("untouched-greedy")
    hand_ins = {
        "ann": {"cake_picker.py": right, "answers.txt": USUAL},
        "bob": {"cake_picker.py": right, "answers.txt": USUAL + "\n"},
        "cyd": {"cake_picker.py": right, "answers.txt": USUAL + "\n\n"},
        "eve": {"cake_picker.py": greedy, **documents()},
        "José García": {"cake_picker.py": greedy, "pepe.txt": SIGNED, "Jose_Garcia.png": png(9, 9)},
        "Max Best": {
            "cake_picker.py": f"# Max Best\n{sample('ends-swapped')}",
            "answers.txt": f"(d) Best play makes a best move first. {SCRIPT}\n",
        },
    }
    home = tmp_path_factory.mktemp("review")
    for id, files in hand_ins.items():
        (home / "class" / id).mkdir(parents=True)
        for name, data in files.items():
            (home / "class" / id / name).write_bytes(data.encode() if type(data) is str else data)
    Course(home).configure()
    assert run_grade("class", "--jobs", "1", cwd=home).returncode == 0
    return home


@pytest.fixture
def home(marked_class, tmp_path):
    return shutil.copytree(marked_class, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def review(home):
    with ExitStack() as stack:

        def start(*options, launch=False, **variables):
            env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k} | variables
            return stack.enter_context(reviewing(*options, cwd=home, env=env, launch=launch))

        yield start


@pytest.fixture
def open_tab(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.add_init_script(QUICK_TIMERS)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))

    def open_at(url, part="d"):
        tab = context.new_page()
        tab.on("dialog", lambda dialog: dialog.accept())
        tab.goto(url)
        choose_part(tab, part)
        return tab

    yield open_at
    context.close()
    assert errors == []


@pytest.fixture
def tab(review, open_tab):
    """At part (d), on the group of ann, bob and cyd."""
    return open_tab(review().url)


def choose_part(tab, label):
    tab.locator("#parts button", has_text=f"({label})").click()


def click(tab, name):
    tab.get_by_role("button", name=name).first.click()


def press(tab, *keys):
    """As a tutor does who has read the page: once it has stopped saving and moving."""
    ready = "#enter[aria-disabled=false], #alert:visible, #question:visible"
    for key in keys:
        tab.wait_for_selector(ready)
        tab.keyboard.press(key)
    tab.wait_for_selector(ready)
    expect(tab.locator("#saved")).not_to_have_text("Saving…")


def find(tab, name):
    press(tab, "/", *name, "Enter")


def switch_to(tab):
    """Playwright pretends that every tab has the focus, which hides what a real switch does."""
    for each in tab.context.pages:
        session = tab.context.new_cdp_session(each)
        for enabled in True, False:
            session.send("Emulation.setFocusEmulationEnabled", {"enabled": enabled})
    assert not tab.evaluate("document.hasFocus()")
    with tab.expect_response(re.compile(r"/class\?")):
        tab.bring_to_front()


def who(tab):
    return expect(tab.locator("#who b"))


def given(tab, part):
    """The tutors' marks and comments, as a page that is loaded afresh gets them."""
    students = json.loads(fetch(tab.url.replace("/?", "/class?")).body)["students"]
    entries = {student["name"].split(" · ")[0]: student["entries"][part] for student in students}
    return {name: (e["mark"], e["comment"]) for name, e in entries.items() if e["by_tutor"]}


def trio(mark, comment=""):
    return dict.fromkeys(("ann", "bob", "cyd"), (mark, comment))


def eventually(check):
    for _ in range(600):
        if check():
            return True
        time.sleep(0.05)
    return False


def fetch(url, method="GET", body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=30)
    connection.request(method, f"{parts.path}?{parts.query}", body, headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


# Wrong marks and lost words


def test_a_typed_number_is_taken_whole(tab):
    press(tab, *"0.5")
    expect(tab.locator("#enter")).to_contain_text("Give 0.5 of 1 to 3 students")
    assert given(tab, "d") == {}
    press(tab, "Enter")
    assert given(tab, "d") == trio(0.5)

    choose_part(tab, "b")
    find(tab, "max")
    for typed in "7", "1/2", "-1", "1,000", "1.2.3", "1e0":
        press(tab, *typed, "Enter")
        expect(tab.locator("#hint")).to_have_text("Type a number from 0 to 6.")
        press(tab, "Escape")
    assert given(tab, "b") == {}
    press(tab, *"2,5", "Enter")
    assert given(tab, "b") == {"Max Best": (2.5, "")}
    press(tab, "1", "]")  # part of the number, so it cannot carry the 1 to another part
    expect(tab.locator("#typed")).to_have_value("1]")
    choose_part(tab, "c")
    expect(tab.locator("#typed")).to_have_value("")


def test_words_typed_outside_the_box_become_the_comment(tab):
    tab.clock.install()
    tab.clock.pause_at(time.time() + 60)
    for words in "fine", "hmm", "so far so good", "f(n) is off", "no", "we see", "good", "über":
        for key in words:
            if key.isascii():
                tab.keyboard.press(key)
            else:
                tab.dispatch_event("body", "keydown", {"key": key})
            tab.clock.run_for(300)
        expect(tab.locator("#comment")).to_have_value(words)
        tab.fill("#comment", "")
        tab.keyboard.press("Enter")
    for key in "Shift+F", *"ine", "Enter":  # a capital starts a comment, however slow the rest
        tab.keyboard.press(key)
        tab.clock.run_for(2000)
    assert given(tab, "d") == {}
    tab.keyboard.type("2 examples")
    expect(tab.locator("#typed")).to_have_value("2 examples")
    tab.clock.resume()
    press(tab, "Escape", "h")
    assert given(tab, "d") == trio(0.5, "Fine")


def test_doubled_and_held_keys_mark_no_one_unseen(tab):
    tab.clock.install()
    tab.clock.pause_at(time.time() + 60)
    tab.keyboard.press("f")
    tab.locator("#groups button").last.click()  # the letter is for those who were on show
    expect(tab.locator("#last")).to_have_text("(d) Gave 1 of 1 to 3 students")
    tab.keyboard.down("f")
    tab.clock.run_for(2000)
    expect(tab.locator("#hint")).to_contain_text("Too quick")
    tab.keyboard.down("f")  # still held
    tab.clock.run_for(2000)
    expect(tab.locator("#saved")).to_have_text("Saved")
    assert given(tab, "d") == trio(1)


def test_a_comment_leaves_the_group_with_the_student(tab, home):
    press(tab, "ArrowRight", "c", *"Why?", "Enter")
    expect(tab.locator("#comment-label")).to_contain_text("Comment for 3 students")
    expect(tab.locator("#saved")).to_have_text("1 comment not saved")
    press(tab, "x")
    expect(tab.locator("#comment-label")).to_contain_text("Comment for bob")
    press(tab, "h")
    who(tab).to_have_text("2 students: ann, cyd")
    press(tab, "f")
    assert given(tab, "d") == trio(1) | {"bob": (0.5, "Why?")}
    expect(tab.locator("#saved")).to_have_text("Saved")
    assert eventually(lambda: "Why?" in (home / "reports/students/bob.html").read_text())


def test_a_comment_just_after_a_mark_asks_who_it_is_for(tab):
    press(tab, "h", "c", *"Say which", "Enter", "f")
    expect(tab.locator("#question")).to_contain_text("Just marked: 3 students")
    press(tab, "ArrowLeft", "Enter")
    assert given(tab, "d") == trio(0.5, "Say which")

    press(tab, "w", "z")
    following = tab.inner_text("#who b").split(" · ")[0]
    press(tab, "p", "Enter", "ArrowRight", "f")
    assert given(tab, "d")[following] == (1, "Say which")
    press(tab, "b", "!", "Enter", "Enter")
    assert given(tab, "d")[following] == (1, "Say which!")


def test_a_student_stays_out_through_a_reload_and_another_tabs_marks(tab, open_tab):
    press(tab, "ArrowRight", "x", "c", *"Yours", "Enter")
    tab.reload()
    who(tab).to_have_text("bob")
    other = open_tab(tab.url, "c")
    press(other, "f")
    switch_to(tab)
    expect(tab.locator("#waiting")).to_have_text(other.inner_text("#waiting"))
    who(tab).to_have_text("bob")
    press(tab, "z")
    assert given(tab, "d") == {"bob": (0, "Yours")}


def test_a_group_that_changed_in_another_tab_must_be_seen_again(tab, open_tab):
    other = open_tab(tab.url)
    find(other, "bob")
    press(other, "h")
    switch_to(tab)
    expect(tab.locator("#alert")).to_contain_text("changed elsewhere")
    press(tab, "f")
    assert given(tab, "d") == {"bob": (0.5, "")}
    press(tab, "Escape", "f")
    assert given(tab, "d") == trio(1) | {"bob": (0.5, "")}


def test_a_found_student_stays_on_show_with_all_their_parts(tab):
    find(tab, "garcia")
    expect(tab.locator("article")).to_have_count(4)
    press(tab, "[", "1", "Enter")
    press(tab, "[", "]", "]")
    who(tab).to_contain_text("José García")
    assert given(tab, "c") == {"José García": (1, "")}
    press(tab, "Escape")
    expect(tab.locator("article")).to_have_count(1)


def test_a_refused_save_keeps_the_comment_and_never_says_saved(tab, grade):
    press(tab, "c", *"Keep me", "Enter")
    assert grade("mark", "bob", "d", "0.5").returncode == 0
    press(tab, "0", "Enter")
    expect(tab.locator("#alert")).to_contain_text("Not saved")
    expect(tab.locator("#saved")).to_have_text("Not saved")
    expect(tab.locator("#comment")).to_have_value("Keep me")
    press(tab, "Escape", "Enter")
    assert given(tab, "d") == trio(0, "Keep me") | {"bob": (0.5, "")}
    expect(tab.locator("#saved")).to_have_text("1 comment not saved")  # bob's copy
    press(tab, "d")
    who(tab).to_have_text("bob")


def test_undo_gives_the_comment_back_and_spares_another_tabs_mark(tab, open_tab):
    press(tab, "c", *"Good", "Enter", "f")
    tab.reload()
    press(tab, "u")
    assert given(tab, "d") == {}
    expect(tab.locator("#comment")).to_have_value("Good")
    press(tab, "f")

    other = open_tab(tab.url)
    find(other, "bob")
    press(other, "f")  # the same mark, but now it is this tab's
    switch_to(tab)
    press(tab, "u")
    expect(tab.locator("#alert")).to_contain_text("Not undone")
    assert given(tab, "d") == trio(1, "Good")


@pytest.mark.parametrize("same_port", [True, False])
def test_a_tab_carries_on_after_a_restart(review, open_tab, same_port):
    server = review()
    tab = open_tab(server.url, "c")
    press(tab, "f")
    choose_part(tab, "d")
    press(tab, "ArrowRight", "x", "c", *"Keep me", "Enter")
    server.kill()
    server.wait()
    server = review("--port", str(urlsplit(server.url).port if same_port else 0))
    press(tab, "h")
    expect(tab.locator("#alert")).to_contain_text("new address")
    tab.fill("#address", f"Review at {server.url}")
    click(tab, "Carry on there")
    expect(tab).to_have_url(server.url)
    press(tab, "h")
    assert (given(tab, "d"), given(tab, "c")) == ({"bob": (0.5, "Keep me")}, trio(1))


def test_an_earlier_mark_is_offered_and_restored(review, open_tab, grade, home):
    grade("mark", "bob", "d", "0.5", "--comment", "Say more")
    (home / "class/bob/answers.txt").write_text(USUAL + "\n\n\n")
    assert grade("class", "--jobs", "1").returncode == 0
    tab = open_tab(review().url)
    who(tab).to_have_text("2 students: ann, cyd")
    expect(tab.locator("#parts")).to_contain_text("1 earlier mark")
    click(tab, "Earlier mark.")
    expect(tab.locator(".earlier")).to_contain_text("0.5 of 1, “Say more”")
    assert given(tab, "d") == {}
    press(tab, "n")
    who(tab).to_contain_text("Student ")
    expect(tab.locator("body")).not_to_contain_text("bob")
    press(tab, "n", "e")
    assert given(tab, "d") == {"bob": (0.5, "Say more")}
    press(tab, "u")
    click(tab, "Restore 0.5")
    expect(tab.locator("#last")).to_have_text("(d) Gave 0.5 of 1 to bob")


def test_a_flagged_mark_is_shown_and_confirmed(review, open_tab, grade, home):
    grade("mark", "ann", "d", "0")
    theirs = shutil.copy(home / "tutor-marks.json", home / "theirs.json")
    grade("mark", "--clear", "ann", "d")
    grade("mark", "ann", "d", "1")
    grade("mark", "--combine", theirs)
    tab = open_tab(review().url)
    click(tab, "check")
    expect(tab.locator(".flag")).to_contain_text("Another gave: 0")
    expect(tab.locator("#enter")).to_contain_text("Confirm 1 of 1 to ann")
    press(tab, "Enter")
    expect(tab.locator(".flagged")).to_have_count(0)
    assert given(tab, "d") == {"ann": (1, "")}


# The whole class, by keys alone and by mouse alone


def finished(server, home):
    if sys.platform == "win32":
        pytest.skip("needs a signal that the server can catch")
    server.send_signal(signal.SIGTERM)
    assert server.wait(60) == 0
    results = results_in(home / "reports")
    assert all(row["total"] is not None for row in results.values())
    return {label: part["mark"] for label, part in results["ann"]["parts"].items()}


def test_a_class_is_marked_with_the_keys_alone(review, page, home):
    server = review(launch=True)
    page.add_init_script(QUICK_TIMERS)
    page.goto(server.url)
    who(page).to_be_visible()
    while page.inner_text("#waiting") != "Nothing waits":
        press(page, "Enter" if page.locator("#enter.primary").count() else "h")
    assert finished(server, home) == {"a": 2, "b": 6, "c": 1, "d": 0.5}


def test_a_class_is_marked_with_the_mouse_alone(review, open_tab, home):
    server = review()
    tab = open_tab(server.url)
    for opener in "Help", "Find", "Reuse":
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
    click(tab, "Remove mark")
    expect(tab.locator("#last")).to_have_text("(d) Removed the mark of bob")
    assert set(given(tab, "d")) == {"ann", "cyd"}
    click(tab, "Back to the class")
    while tab.inner_text("#waiting") != "Nothing waits":
        tab.click("#enter" if tab.locator("#enter.primary").count() else "#zero")
        expect(tab.locator("#saved")).to_have_text("Saved")
    assert finished(server, home) == {"a": 2, "b": 6, "c": 1, "d": 0.25}


# All the work, in the page


def test_the_question_and_the_model_answer_are_beside_a_written_part(tab):
    guide = expect(tab.locator("#guide"))
    guide.to_contain_text("Say briefly what has to change")
    guide.to_contain_text("Try every piece as the opening")
    guide.not_to_contain_text("Analyse the running time")
    guide.not_to_contain_text("How your code is called")


def test_an_assignment_with_no_sections_and_no_guide(review, open_tab, grade, home):
    folder = shutil.copytree(ROOT / "reference" / "cake", home / "own")
    (folder / "answers.md").unlink()
    (folder / "public/assignment.md").write_text("# Cake\n\n## A hint\n\nAnswer all four parts.")
    assert grade("class/ann", "--assignment", "own", "--reports", "own-reports").returncode == 0
    guide = expect(open_tab(review("--reports", "own-reports").url).locator("#guide"))
    guide.to_contain_text("Answer all four parts.")
    guide.to_contain_text(f"write it in {folder / 'answers.md'}")


def test_code_is_shown_with_its_failing_case(tab):
    choose_part(tab, "b")
    find(tab, "max")
    expect(tab.locator("#guide .fact.bad")).to_contain_text("piece")
    expect(tab.locator("#guide img")).not_to_have_js_property("naturalWidth", 0)
    expect(tab.locator("#file .listing .k").first).to_be_visible()


def test_each_code_part_shows_its_own_case_mend_and_file(review, open_tab, grade, home):
    total = (
        "def total(xs):\n    found = 0\n    for x in xs:\n        found += x\n    return found\n"
    )
    last = "def last(xs):\n    return xs[-1:]\n"
    files = {
        "week/assignment.py": TWO_PARTS,
        "week/public/assignment.md": "## (a) Total\n\nAdd them.\n\n## (b) Last\n\nEnd it.\n",
        "week/public/starter/total.py": "def total(xs):\n    pass\n",
        "week/public/starter/last.py": "def last(xs):\n    pass\n",
        "week/total.py": total,
        "week/last.py": last,
        "two/s1/total.py": total.replace("found = 0", "found = 1"),
        "two/s1/last.py": last,
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    done = grade("two", "--assignment", "week", "--reports", "week-reports", "--jobs", "1")
    assert done.returncode == 0, done.stderr
    tab = open_tab(review("--reports", "week-reports").url, "a")
    expect(tab.locator("#guide")).to_contain_text("total([])")
    expect(tab.locator("#guide .added")).to_have_text("+    found = 0")
    expect(tab.locator(".file-name").first).to_have_text("total.py")
    press(tab, "]")
    expect(tab.locator("article")).to_contain_text("Correct")
    expect(tab.locator("#guide")).to_contain_text("End it.")
    expect(tab.locator("#guide")).not_to_contain_text("failing")
    expect(tab.locator(".file-name").first).to_have_text("last.py")


def test_documents_are_read_in_the_page(tab):
    find(tab, "eve")
    pane, picture = tab.locator("#file"), tab.locator("#file img")
    for name, text, width in [
        ("my answers.docx", "See my photo.", 40),
        ("sketch.odt", "See my sketch.", 50),
        ("working.ipynb", f"My working {SCRIPT}", 30),
    ]:
        click(tab, name)
        expect(pane).to_contain_text(text)
        picture.scroll_into_view_if_needed()
        expect(picture).to_have_js_property("naturalWidth", width)
    expect(pane.locator(".cell")).to_have_text("print(6 * 7)")
    expect(pane.locator(".output")).to_have_text("42")
    with tab.expect_download() as download:
        pane.get_by_role("link").click()
    assert download.value.suggested_filename == "working.ipynb"
    for name, text in [
        ("notes.html", "Notes"),
        ("damaged.pdf", "This file is damaged"),
        ("huge.docx", "A picture cannot be shown here"),
    ]:
        click(tab, name)
        expect(pane).to_contain_text(text)

    click(tab, "drawing.svg")
    address = picture.evaluate("picture => picture.src")
    assert tab.title() == "Review: Piece of Cake"
    tab.goto(address)
    assert (tab.title(), tab.evaluate("origin")) == ("", "null")


def test_pdf_pages_zoom_turn_and_leave_the_keys_alone(tab):
    def size(selector):
        box = tab.locator(selector).first.bounding_box()
        return box["width"], box["height"]

    find(tab, "eve")
    click(tab, "answers.pdf")
    tab.wait_for_selector("#file figure[style]")
    width, height = size("#file img")
    tab.click("#zoomIn")
    assert size("#file img") == pytest.approx((1.5 * width, 1.5 * height), rel=0.05)
    press(tab, "<", "r")
    assert size("#file img") == pytest.approx((width, width * width / height), rel=0.05)
    assert size("#file figure") == pytest.approx(size("#file img"), abs=2)

    before, _ = size("#file")
    divider = tab.locator("[data-size=answers]").bounding_box()
    tab.mouse.move(divider["x"] + 3, 300)
    tab.mouse.down()
    tab.mouse.move(divider["x"] - 80, 300)
    tab.mouse.up()
    assert size("#file")[0] == pytest.approx(before + 80, abs=5)
    tab.locator("#file img").first.click()
    press(tab, "f")
    assert given(tab, "d") == {"eve": (1, "")}


# Hidden names


def test_hidden_names_stay_hidden(tab, open_tab):
    def look(tab):
        expect(tab.locator("[aria-busy]")).to_have_count(0)
        page = tab.inner_html("body").lower()
        assert (
            re.findall(r"jos[eé]|garc[ií]a|pepe|jg99|20231234|7654321|max best|\bbob\b", page) == []
        )

    find(tab, "jose")
    press(tab, "c", *"Jose, see Bob.", "Enter", "z")
    choose_part(tab, "d")
    press(tab, "Escape", "n")
    who(tab).to_contain_text("Student ")
    tab.reload()
    expect(tab.locator("#comment")).to_have_value("▒▒▒, see ▒▒▒.")
    expect(tab.locator("blockquote")).to_contain_text("▒▒▒ thinks it is the same.")
    press(tab, "s")
    for _ in range(3):
        look(tab)
        expect(tab.locator("#file img")).to_have_count(0)
        press(tab, "o")
    click(tab, "file-1.png")
    click(tab, "Show them")
    expect(tab.locator("#file img")).to_be_visible()
    press(tab, "p")
    look(tab)
    press(tab, "Escape", "/", *"jose")
    expect(tab.locator("#choices button")).to_have_count(0)

    press(tab, "Escape", "c", "!", "Enter", "h")
    expect(tab.locator("#alert")).to_contain_text("holds a hidden name")
    press(tab, "Escape", "c", "Backspace", "Enter", "h")
    assert given(tab, "d") == {"José García": (0.5, "Jose, see Bob.")}

    other = open_tab(tab.url)
    click(other, "Best play makes")
    expect(other.locator("blockquote")).to_have_text(f"Best play makes a best move first. {SCRIPT}")
    click(other, "Code")
    expect(other.locator("#file")).to_contain_text("max(")
    look(other)


# The server


def test_only_the_tutors_own_page_is_answered(review):
    url = review(launch=True).url
    base, secret = url.split("/?")
    assert urlsplit(url).hostname == "127.0.0.1"
    assert "default-src 'none'" in fetch(url).getheader("Content-Security-Policy")
    students = json.loads(fetch(f"{base}/class?{secret}").body)["students"]
    ann, eve = (next(s for s in students if s["name"] == name) for name in ("ann", "eve"))
    document = fetch(f"{base}/document/{eve['key']}/0?{secret}").body.decode()
    scan = re.search(r'src="(.*?)"', document)[1]
    assert fetch(base + scan).getheader("Content-Type") == "image/jpeg"
    routes = ("guide", "code", "document", "original")
    for path in "/", "/class", *(f"/{route}/{ann['key']}/0" for route in routes):
        for query in "", "token=wrong", "token=%C3%A9", scan.split("?")[1]:
            assert fetch(f"{base}{path}?{query}").status == 403
    assert fetch(url, Host="example.invalid").status == 403

    def post(value, **headers):
        seen = {ann["key"]: ann["entries"]["d"]["version"]}
        body = json.dumps({"action": "give", "part": "d", "seen": seen, "value": value})
        return fetch(f"{base}/marks?{secret}", "POST", body, **headers).status

    assert [post(1), post(1, Origin="null"), post(1, Origin="http://example.invalid")] == [403] * 3
    assert [post(-1, Origin=base), post(2, Origin=base)] == [400] * 2
    assert [post(1, Origin=base), post(1, Origin=base)] == [200, 409]


@pytest.mark.skipif(sys.platform != "linux", reason="sets the browser through the environment")
def test_the_browser_gets_the_secret_through_a_private_file(review, page, home):
    browser, log = home / "browser", home / "arguments"
    browser.write_text(f'#!/bin/sh\necho "$@" > "{log}"\n')
    browser.chmod(0o700)
    server = review("--hide-names", BROWSER=str(browser), DISPLAY=":none", TMPDIR=str(home))
    assert eventually(lambda: log.exists() and log.read_text())
    redirect = log.read_text().strip()
    assert server.url.split("=")[1] not in redirect
    assert stat.S_IMODE(Path(urlsplit(redirect).path).parent.stat().st_mode) == 0o700
    page.goto(redirect)
    expect(page.locator("article h3").first).to_contain_text("Student ")


def test_a_busy_port_is_named(review, grade):
    port = str(urlsplit(review().url).port)
    done = grade("review", "--port", port)
    assert (done.returncode, port in done.stderr) == (2, True)
