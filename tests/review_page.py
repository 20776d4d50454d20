"""A class to review, and a tutor's ways with the page. conftest.py offers its fixtures."""

import base64
import http.client
import io
import json
import os
import re
import shutil
import signal
import sys
import time
import zipfile
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from conftest import SAMPLES, results_in, reviewing, run_grade, sample
from courses import Course
from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

USUAL = "(a) [7, 9, 6, 5, 6]: 18, 19\n(c) O(n^2)\n(d) It has more choices.\n"
SCRIPT = "<script>document.title = 'ran'</script>"
MARKDOWN = "\n\n## Cost\n\nIt is **$n*n*1$**, [see](http://127.0.0.1/).\n\n|a|b|\n|-|-|\n|1|2|"
HELPED = "I worked with José García and cyd."
SIGNED = (
    "Name: Jose Garcia\nStudent number: 20231234\n"
    "(d) Garcia thinks it is the same. Ask jg99@uni.example or s7654321.\n"
)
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


def word_cell(lines):
    return f"<w:tc>{''.join(f'<w:p><w:r><w:t>{line}</w:t></w:r></w:p>' for line in lines)}</w:tc>"


def documents():
    rows = [[["Player"], ["|x|"]], [["Greedy"], ["7 + 6", "then &lt;5&gt;"]]]
    table = "".join(f"<w:tr>{''.join(map(word_cell, row))}</w:tr>" for row in rows)
    word = (
        f'<w:document xmlns:w="{WORD}"><w:body><w:tbl>{table}</w:tbl>'
        "<w:p><w:r><w:t>See my photo.</w:t></w:r>"
    )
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
        {"cell_type": "markdown", "metadata": {}, "source": ["My working ", SCRIPT, MARKDOWN]},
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


@pytest.fixture(scope="session")
def class_to_review(built_once):
    return built_once("review", write_and_mark)


def write_and_mark(home):
    right, greedy = sample("bottom-up"), sample("untouched-greedy")
    hand_ins = {
        "ann": {"cake_picker.py": right, "answers.txt": USUAL},
        "bob": {"cake_picker.py": right, "answers.txt": USUAL + "\n"},
        "cyd": {"cake_picker.py": right, "answers.txt": USUAL + "\n\n"},
        "eve": {"cake_picker.py": greedy, **documents()},
        "José García": {"cake_picker.py": greedy, "pepe.txt": SIGNED, "Jose_Garcia.png": png(9, 9)},
        "Max Best": {
            "cake_picker.py": f"# Max Best\n{sample('ends-swapped')}",
            "answers.txt": f"(d) Best play makes a best move first. {SCRIPT}\n{HELPED}\n",
        },
    }
    for id, files in hand_ins.items():
        (home / "class" / id).mkdir(parents=True)
        for name, data in files.items():
            (home / "class" / id / name).write_bytes(data.encode() if type(data) is str else data)
    Course(home).configure()
    assert run_grade("class", "--jobs", "1", cwd=home).returncode == 0


@pytest.fixture
def reviewed(class_to_review, tmp_path):
    """The course's folder."""
    return shutil.copytree(class_to_review, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def review(reviewed):
    with ExitStack() as stack:

        def start(*options, launch=False, **variables):
            env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k} | variables
            return stack.enter_context(reviewing(*options, cwd=reviewed, env=env, launch=launch))

        yield start


@pytest.fixture
def open_tab(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720})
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
    settled(tab)


def settled(tab):
    expect(tab.locator("#showDraft")).not_to_contain_text("Saving")


def all_sent(tab):
    tab.wait_for_function("() => sessionStorage.unsent == '{}'")


def press(tab, *keys):
    """As a tutor does who waits for each mark to be saved."""
    for key in keys:
        tab.keyboard.press(key)
        if key == "Enter":
            settled(tab)


def find(tab, name):
    press(tab, "Alt+g", *name, "Enter")


def status(tab):
    return expect(tab.locator("#showDraft span"))


def box(tab, id="comment"):
    return expect(tab.locator(f"#{id}"))


def restart(review, server, *options):
    server.kill()
    server.wait()
    return review(*options)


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


def finished(server, home):
    if sys.platform == "win32":
        pytest.skip("needs a signal that the server can catch")
    server.send_signal(signal.SIGTERM)
    assert server.wait(60) == 0
    results = results_in(home / "reports")
    assert all(row["total"] is not None for row in results.values())
    return {label: part["mark"] for label, part in results["ann"]["parts"].items()}
