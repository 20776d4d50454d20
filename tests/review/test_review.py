"""What `grade review` shows, and who it shows it to."""

import json
import re
import shutil
import stat
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from conftest import ROOT
from playwright.sync_api import expect
from review_page import (
    SCRIPT,
    choose_part,
    click,
    eventually,
    fetch,
    find,
    given,
    press,
    who,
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


# All the work, in the page


def test_the_question_and_the_model_answer_are_beside_a_written_part(tab):
    guide = expect(tab.locator("#guide"))
    guide.to_contain_text("Say briefly what has to change")
    guide.to_contain_text("Try every piece as the opening")
    guide.not_to_contain_text("Analyse the running time")
    guide.not_to_contain_text("How your code is called")


def test_an_assignment_with_no_sections_and_no_guide(review, open_tab, grade, reviewed):
    folder = shutil.copytree(ROOT / "reference" / "cake", reviewed / "own")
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


def test_each_code_part_shows_its_own_case_mend_and_file(review, open_tab, grade, reviewed):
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
        (reviewed / name).parent.mkdir(parents=True, exist_ok=True)
        (reviewed / name).write_text(text)
    done = grade("two", "--assignment", "week", "--reports", "week-reports", "--jobs", "1")
    assert done.returncode == 0, done.stderr
    tab = open_tab(review("--reports", "week-reports").url, "a")
    expect(tab.locator("#guide")).to_contain_text("total([])")
    expect(tab.locator("#guide .added")).to_have_text("+    found = 0")
    expect(tab.locator(".file-name").first).to_have_text("total.py")
    press(tab, "Alt+l")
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
    expect(pane.locator("h2")).to_have_text("Cost")
    expect(pane.locator("strong")).to_have_text("$n*n*1$")
    expect(pane.locator("td")).to_have_text(["1", "2"])
    with tab.expect_download() as download:
        pane.get_by_role("link").click()
    assert download.value.suggested_filename == "working.ipynb"
    click(tab, "my answers.docx")
    expect(pane.locator("tr")).to_have_count(2)
    expect(pane.locator("td")).to_have_text(["Player", "|x|", "Greedy", "7 + 6 then <5>"])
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
    expect(tab.locator("#file img").first).not_to_have_js_property("naturalWidth", 0)
    width, height = size("#file img")
    tab.click("#zoomIn")
    assert size("#file img") == pytest.approx((1.5 * width, 1.5 * height), rel=0.05)
    press(tab, "Alt+k")  # the part before, for which the same scan is opened
    who(tab).to_have_text("eve")
    click(tab, "answers.pdf")
    expect(tab.locator("#file figure").first).to_have_attribute("style", re.compile("width: 150%"))
    press(tab, "Alt+j")
    click(tab, "answers.pdf")
    expect(tab.locator("#file img").first).not_to_have_js_property("naturalWidth", 0)
    press(tab, "Alt+o", "Alt+t")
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
    press(tab, "Alt+f", "Enter")
    assert given(tab, "d") == {"eve": (1, "")}


# Hidden names


def test_hidden_names_stay_hidden(tab, open_tab):
    def look(tab):
        expect(tab.locator("[aria-busy]")).to_have_count(0)
        page = tab.inner_html("body").lower()
        assert (
            re.findall(r"jos[eé]|garc[ií]a|pepe|jg99|20231234|7654321|max best|\bbob\b|cyd", page)
            == []
        )

    find(tab, "jose")
    press(tab, *"Jose, see Bob.", "Alt+z", "Enter")
    choose_part(tab, "d")
    press(tab, "Escape", "Alt+y")
    who(tab).to_contain_text("Student ")
    tab.reload()
    expect(tab.locator("#comment")).to_have_value("▒▒▒, see ▒▒▒.")
    expect(tab.locator("blockquote")).to_contain_text("▒▒▒ thinks it is the same.")
    press(tab, "Alt+s")
    for _ in range(3):
        look(tab)
        expect(tab.locator("#file img")).to_have_count(0)
        press(tab, "Alt+d")
    click(tab, "file-1.png")
    click(tab, "Show pictures")
    expect(tab.locator("#file img")).to_be_visible()
    look(tab)
    press(tab, "Alt+g", *"jose")
    expect(tab.locator("#choices button")).to_have_count(0)

    press(tab, "Escape", "!", "Alt+h", "Enter")
    expect(tab.locator("#alert")).to_contain_text("holds a hidden name")
    press(tab, "Escape", "Alt+y")
    expect(tab.locator("#comment")).to_have_value("Jose, see Bob.!")
    press(tab, "Alt+y")
    expect(tab.locator("#comment")).to_have_value("▒▒▒, see ▒▒▒.!")
    press(tab, "Backspace", "Enter")
    assert given(tab, "d") == {"José García": (0.5, "Jose, see Bob.")}

    other = open_tab(tab.url)
    press(other, "Escape")
    click(other, "Best play makes")
    expect(other.locator("blockquote")).to_have_text(
        f"Best play makes a best move first. {SCRIPT} I worked with ▒▒▒ ▒▒▒ and ▒▒▒."
    )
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
def test_the_browser_gets_the_secret_through_a_private_file(review, page, reviewed):
    browser, log = reviewed / "browser", reviewed / "arguments"
    browser.write_text(f'#!/bin/sh\necho "$@" > "{log}"\n')
    browser.chmod(0o700)
    server = review("--hide-names", BROWSER=str(browser), DISPLAY=":none", TMPDIR=str(reviewed))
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
