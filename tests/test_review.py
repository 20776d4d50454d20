"""`grade review` and `grade mark`, through the real command and a real browser."""

import http.client
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from conftest import GRADE, ROOT, SAMPLES, results_in
from playwright.sync_api import expect

USUAL = "(a) [7, 9, 6, 5, 6]: 18, 19\n(c) O(n^2)\n(d) Try every first piece and keep the best.\n"
SCRIPT = "<script>document.title = top.document.title = 'ran'</script>"
CLASS = {
    "ann": ("bottom-up", USUAL),
    "bob": ("bottom-up", USUAL + "\n"),
    "cyd": ("bottom-up", USUAL + "\n\n"),
    "dee": ("untouched-greedy", f"(d) Dee thinks {SCRIPT}\n"),
    "eve": ("untouched-greedy", None),
}


@pytest.fixture(scope="module")
def marked_class(tmp_path_factory):
    home = tmp_path_factory.mktemp("review")
    for id, (picker, answers) in CLASS.items():
        folder = shutil.copytree(SAMPLES / "pickers" / picker, home / "class" / id)
        if answers:
            (folder / "answers.txt").write_text(answers)
        else:
            shutil.copy(SAMPLES / "answers" / "scan" / "answers.pdf", folder)
    (home / "class/dee/notes.html").write_text(f"<h1>Notes</h1>{SCRIPT}")
    subprocess.run([GRADE, "class"], cwd=home, check=True, capture_output=True)
    return home


@pytest.fixture(autouse=True)
def home(marked_class, tmp_path):
    return shutil.copytree(marked_class, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def review(home):
    with ExitStack() as stack:

        def start(*options, **variables):
            env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k} | variables
            command = [GRADE, "review", *(options or ["--no-browser"])]
            server = subprocess.Popen(command, cwd=home, env=env, stdout=subprocess.PIPE, text=True)
            stack.enter_context(server)
            stack.callback(server.kill)
            server.url = server.stdout.readline().split()[-1]
            return server

        yield start


def marks(home, part):
    return {id: row["parts"][part]["mark"] for id, row in results_in(home / "reports").items()}


def eventually(check):
    for _ in range(600):
        if check():
            return True
        time.sleep(0.05)
    return False


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def visit(page, url, part=None):
    page.goto(url)
    expect(page.locator("#saved")).to_have_text("Saved", timeout=30_000)
    if part:
        page.locator("#parts button", has_text=f"({part})").click()


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved", timeout=30_000)


def find(page, id):
    press(page, "/", *id, "Enter")


def fetch(url, method="GET", body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=30)
    connection.request(method, f"{parts.path}?{parts.query}", body, headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def test_a_whole_review_from_the_keyboard(review, page, home):
    server, automatic = review(), marks(home, "b")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    visit(page, server.url, "d")
    expect(page.locator("article")).to_have_count(3)
    press(page, "ArrowRight", "x", "c", *"Why?", "Enter", "h")  # bob alone
    expect(page.locator("article")).to_have_count(2)
    press(page, "0", "u")
    expect(page.locator("article .waits")).to_have_count(2)
    press(page, "7", "m", *"1,5", "Enter")
    expect(page.locator("#problem")).to_have_text("Give a number from 0 to 1.")
    press(page, "Escape", "f")  # ann and cyd
    press(page, "c", "ArrowDown", "Enter", "m", *",25", "Enter")  # dee, with bob's comment
    expect(page.locator("#file iframe")).to_be_visible()  # eve's scan
    press(page, "Enter")
    expect(page.locator("#last")).to_contain_text("no suggestion")
    press(page, "0")
    for _ in range(12):
        if page.locator("#done").is_hidden():
            press(page, "Enter" if page.locator(".primary").count() else "1")
    expect(page.locator("#waiting")).to_have_text("0 waiting")

    page.locator("#parts button", has_text="(b)").click()
    find(page, "cyd")
    expect(page.locator("#file .listing .k").first).to_be_visible()
    press(page, "5")
    saved(page)
    server.send_signal(signal.SIGTERM)
    assert server.wait(60) == 0
    assert marks(home, "d") == {"ann": 1, "bob": 0.5, "cyd": 1, "dee": 0.25, "eve": 0}
    assert marks(home, "b") == automatic | {"cyd": 5}
    assert marks(home, "c") == {"ann": 1, "bob": 1, "cyd": 1, "dee": 1, "eve": 1}
    commented = [id for id in CLASS if "Why?" in (home / f"reports/students/{id}.html").read_text()]
    assert (commented, errors) == (["bob", "dee"], [])


def test_the_code_is_shown_beside_an_answer_whose_file_a_browser_cannot_show(
    review, page, grade, home
):
    (home / "class/ann/answers.txt").unlink()
    (home / "class/ann/answers.rtf").write_text(r"{\rtf1 (c) O(n^2)}")
    assert grade("class").returncode == 0
    visit(page, review().url, "c")
    find(page, "ann")
    expect(page.locator("#files")).to_contain_text("answers.rtf")
    expect(page.locator("#file .listing")).to_be_visible()


def test_a_stale_tab_cannot_replace_a_newer_mark(review, page, grade, home):
    visit(page, review().url, "d")
    assert grade("mark", "bob", "d", "0.5").returncode == 0
    press(page, "0")
    expect(page.locator("#alert")).to_contain_text("Not saved")
    press(page, "0")  # ignored until the warning has been seen
    expect(page.locator("article")).to_have_count(2)
    press(page, "Escape", "1")
    wanted = {"ann": 1, "bob": 0.5, "cyd": 1, "dee": None, "eve": None}
    assert eventually(lambda: marks(home, "d") == wanted)


def test_a_kill_loses_nothing_and_the_page_says_so(review, page, grade, home):
    server = review()
    visit(page, server.url, "d")
    press(page, "1")
    saved(page)
    server.kill()
    server.wait()
    press(page, "1")
    expect(page.locator("#alert")).to_contain_text("Not saved")
    expect(page.locator("article .waits")).to_have_count(1)
    shutil.rmtree(home / "reports")
    (home / "class").rename(home / "download")
    with (home / "download/bob/answers.txt").open("a") as answers:
        answers.write("And the table covers every arc.\n")
    assert grade("download").returncode == 0
    assert marks(home, "d") == {"ann": 1, "bob": 1, "cyd": 1, "dee": None, "eve": None}

    visit(page, review().url, "d")
    expect(page.locator("article", has=page.locator(".flag"))).to_contain_text("bob")
    press(page, "Enter")
    saved(page)
    visit(page, page.url, "d")
    expect(page.locator(".flagged")).to_have_count(0)


def test_a_held_key_marks_only_one_group(review, page):
    visit(page, review().url, "d")
    for _ in range(3):
        page.keyboard.down("1")
    expect(page.locator("#groups .given")).to_have_count(1)


def test_students_text_stays_text_and_names_can_be_hidden(review, page):
    visit(page, review().url, "d")
    title = page.title()
    find(page, "dee")
    expect(page.locator("blockquote")).to_contain_text("<script>")
    page.locator("#files button", has_text="notes.html").click()
    expect(page.frame_locator("iframe").locator("h1")).to_have_text("Notes")
    address = page.locator("iframe").evaluate("frame => frame.src")
    assert page.title() == title
    press(page, "n")
    expect(page.locator("blockquote")).to_contain_text("▒▒▒ thinks")
    assert not {*CLASS} & {*page.inner_text("body").lower().split()}
    page.goto(address)
    assert (page.title(), page.evaluate("origin")) == ("", "null")


def test_only_the_tutors_own_page_is_answered(review, home):
    url = review().url
    base, secret = url.split("/?")
    assert urlsplit(url).hostname == "127.0.0.1"
    assert "default-src 'none'" in fetch(url).getheader("Content-Security-Policy")
    students = json.loads(fetch(f"{base}/class?{secret}").body)["students"]
    first, last = students[0]["originals"][0]["url"], students[-1]["originals"][0]["url"]
    assert fetch(base + last).getheader("Content-Type") == "application/pdf"
    for path in "/", "/class", students[0]["code"].split("?")[0], first.split("?")[0]:
        for query in "", "token=wrong", "token=%C3%A9", last.split("?")[1]:
            assert fetch(f"{base}{path}?{query}").status == 403
    assert fetch(url, Host="example.invalid").status == 403

    def post(value, **headers):
        after = {"value": value, "out_of": 1, "digest": students[0]["digest"]}
        body = json.dumps([{"id": "ann", "part": "d", "before": None, "after": after}])
        return fetch(f"{base}/marks?{secret}", "POST", body, **headers).status

    assert [post(1), post(1, Origin="null"), post(1, Origin="http://example.invalid")] == [403] * 3
    assert [post(-1, Origin=base), post(2, Origin=base)] == [400] * 2
    assert not (home / "tutor-marks.json").exists()
    assert post(1, Origin=base) == 200


@pytest.mark.skipif(sys.platform != "linux", reason="sets the browser through the environment")
def test_the_browser_gets_the_secret_through_a_private_file(review, page, home):
    browser, log = home / "browser", home / "arguments"
    browser.write_text(f'#!/bin/sh\necho "$@" > "{log}"\n')
    browser.chmod(0o700)
    server = review("--hide-names", BROWSER=str(browser), DISPLAY=":none", TMPDIR=str(home))
    assert eventually(lambda: log.exists() and log.read_text())
    door = log.read_text().strip()
    assert server.url.split("=")[1] not in door
    assert stat.S_IMODE(Path(urlsplit(door).path).parent.stat().st_mode) == 0o700
    page.goto(door)
    expect(page.locator("article h3").first).to_contain_text("Student ", timeout=30_000)


def test_a_busy_port_is_named(review, grade):
    port = str(urlsplit(review().url).port)
    done = grade("review", "--port", port)
    assert (done.returncode, port in done.stderr) == (2, True)


def test_marking_and_clearing_from_a_script(grade, home):
    assert grade("mark", "ANN", "(B)", "4,5", "--comment", "Hard to read").returncode == 0
    assert grade("mark", "ann", "b", "5").returncode == 0
    assert marks(home, "b")["ann"] == 5
    assert "Hard to read" in (home / "reports/students/ann.html").read_text()
    assert grade("mark", "--clear", "ann", "b").returncode == 0
    assert marks(home, "b")["ann"] == 6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ann d nan", "from 0 to 1"),
        ("ann d -1", "from 0 to 1"),
        ("ann d 1.5", "from 0 to 1"),
        ("ann b 1,000", "from 0 to 6"),
        ("anne d 1", "Did you mean ann"),
        ("ann e 1", "a, b, c, d"),
        ("ann d", "ID PART VALUE"),
        ("--accept-suggested ann", "ID PART VALUE"),
        ("--cause lazy b 1", "The causes in this class"),
        ("--combine missing.json", "missing.json"),
        ("--combine reports/results.json", "not a file of tutor's marks"),
    ],
)
def test_a_mistake_is_named_and_saves_nothing(grade, home, words, cause):
    done = grade("mark", *words.split())
    assert done.returncode == 2
    assert cause in done.stderr
    assert not (home / "tutor-marks.json").exists()


def test_accepting_suggestions_spares_human_marks(grade, home):
    grade("mark", "bob", "c", "0")
    assert grade("mark", "--accept-suggested").returncode == 0
    assert marks(home, "c") == {"ann": 1, "bob": 0, "cyd": 1, "dee": None, "eve": None}


def test_marking_by_cause(grade, home):
    cause = results_in(home / "reports")["dee"]["diagnosis"]
    grade("mark", "eve", "b", "2")
    assert "Left eve" in grade("mark", "--cause", cause, "b", "3", "--comment", "Plan").stdout
    assert marks(home, "b") == {"ann": 6, "bob": 6, "cyd": 6, "dee": 3, "eve": 2}
    assert "Plan" in (home / "reports/students/dee.html").read_text()
    grade("mark", "--cause", cause, "b", "3", "--replace")
    assert marks(home, "b")["eve"] == 3


def test_two_tutors_combine_and_settle_a_disagreement(grade, review, page, home):
    grade("mark", "ann", "d", "0")
    grade("mark", "bob", "d", "1")
    (home / "tutor-marks.json").rename(home / "theirs.json")
    grade("mark", "ann", "d", "1")
    done = grade("mark", "--combine", "theirs.json")
    assert (done.returncode, "disagree on ann (d)" in done.stdout) == (1, True)
    assert marks(home, "d") == {"ann": 1, "bob": 1, "cyd": None, "dee": None, "eve": None}
    visit(page, review().url, "d")
    expect(page.locator(".flag")).to_contain_text("Another gave: 0")
    press(page, "0")
    assert eventually(lambda: marks(home, "d")["ann"] == 0)
    assert "rivals" not in (home / "tutor-marks.json").read_text()


def test_next_years_class_in_the_same_folder_starts_unmarked(grade, home):
    grade("mark", "ann", "d", "1")
    for id in CLASS:
        (home / "class" / id / "answers.txt").write_text(f"(d) Something else, by {id}.\n")
    notice = next(line for line in grade("class").stdout.splitlines() if "--attach" in line)
    assert marks(home, "d")["ann"] is None
    assert grade("mark", "--attach", notice.split()[-1]).returncode == 0
    assert marks(home, "d")["ann"] == 1


def test_an_untouched_kit_does_not_make_two_cohorts_one(grade, home):
    for year in "2026", "2027":
        shutil.copytree(ROOT / "reference/cake/public/starter", home / year / "s1")
        (home / year / "s2").mkdir()
    grade("2026")
    assert grade("mark", "s1", "d", "1").returncode == 0
    assert grade("2027").returncode == 0
    assert marks(home, "d") == {"s1": None, "s2": None}
