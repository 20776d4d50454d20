"""What every assignment gets from the harness, whether it is built in or a lecturer's own."""

import csv
import json
import re
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
from conftest import ROOT, mark_class, results_in, reviewing, run_grade, unpack, write_files
from review_page import choose_part, find

from harness import about_the_code
from harness.model.folder import built_in_folders, find_folder, load_assignment

BUILT_IN = sorted(built_in_folders())
COURSES = ["own", *reversed(BUILT_IN)]  # cake comes last
RIGHT, STARTER = "101", "102"


@pytest.fixture(scope="module", params=COURSES)
def course(request, tmp_path_factory):
    """The model answer and the starter, marked as a class."""
    home, name = tmp_path_factory.mktemp("contract"), request.param
    if name not in BUILT_IN:
        assert run_grade("new", name, cwd=home).returncode == 0
    (home / "config.yaml").write_text(f"assignment: {name}\n")
    folder = find_folder(name, home)
    assignment = load_assignment(folder)
    model, starter = (
        {file: (at / file).read_text() for file in assignment.files}
        for at in (folder, assignment.starter)
    )
    results = mark_class(home, {RIGHT: model, STARTER: starter})
    part = assignment.code_parts[0]
    return SimpleNamespace(
        home=home, assignment=assignment, part=part, model=model, results=results
    )


def test_the_three_are_built_in_and_the_harness_names_none_of_them():
    assert BUILT_IN == ["cake", "fusc", "nim"]
    named = re.compile(r"(?i)(?<![a-z])(cake(?!-marker)|fusc|nim(?![a-z])|picker)")
    files = [path for path in (ROOT / "harness").rglob("*.*") if path.suffix != ".pyc"]
    assert len(files) > 50
    assert [path for path in files if named.search(path.read_text(encoding="utf-8"))] == []


def test_the_model_answer_gets_full_marks_and_the_starter_does_not(course):
    right, starter = course.results[RIGHT], course.results[STARTER]
    assert right["verdict"] in ("optimal", "correct")
    assert right["growth"] == "polynomial" or not course.part.efficient
    assert right["parts"][course.part.label]["mark"] == course.part.points
    assert right["moves_judged"] >= 1000 and right["failure"] is None
    assert starter["parts"][course.part.label]["mark"] < course.part.correct
    assert len(json.dumps(starter["failure"]["case"])) < 25


def test_the_pages_tell_the_result(course, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((course.home / "reports" / "index.html").as_uri())
    assert course.assignment.title in page.title()
    page.locator(f'a[href="students/{STARTER}.html"]').last.click()
    assert course.results[STARTER]["failure"]["message"] in page.inner_text("body")
    page.goto((course.home / "reports" / "students" / f"{RIGHT}.html").as_uri())
    if course.part.efficient:
        assert course.part.task.unit in page.locator("svg.plot").first.get_attribute("aria-label")
    assert errors == []


@pytest.mark.parametrize("course", COURSES[:-1], indirect=True)  # kit/test_kit.py does cake's
def test_the_kit_agrees_with_the_marker_and_holds_no_answer(course, tmp_path):
    done = run_grade("kit", tmp_path / "kit.zip", cwd=course.home)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(tmp_path / "kit.zip") as kit:
        for model in course.model.values():
            assert not any(model.encode() in kit.read(name) for name in kit.namelist())
        assert not any(name.endswith("/assignment/assignment.py") for name in kit.namelist())
    folder = unpack(tmp_path / "kit.zip", tmp_path)

    def check():
        command = [sys.executable, "-I", "-S", "check.py"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)

    failed = check()
    assert failed.returncode == 1 and not failed.stderr
    write_files(folder, course.model)
    assert check().returncode == 0


def test_review_shows_the_code(course, page):
    with reviewing("--no-browser", cwd=course.home) as server:
        page.goto(server.url)
        choose_part(page, course.part.label)
        find(page, STARTER)
        said = about_the_code(course.results[STARTER]["failure"]["message"])
        page.get_by_text(said).first.wait_for()


def test_a_tutors_marks_reach_the_exported_sheet(course):
    for part in course.assignment.parts:
        for id, value in ((RIGHT, part.points), (STARTER, part.points / 2)):
            assert run_grade("mark", id, part.label, value, cwd=course.home).returncode == 0
    assert None not in [row["total"] for row in results_in(course.home / "reports").values()]
    (course.home / "sheet.csv").write_text(
        "Student,ID,Week 4 (8)\n    Points Possible,,50.00\nAnn Ash,101,\nBo Birch,102,\n"
    )
    done = run_grade("export", "canvas", "sheet.csv", cwd=course.home)
    assert done.returncode == 0, done.stderr
    sheet = (course.home / "reports" / "export" / "canvas.csv").read_text(encoding="utf-8-sig")
    assert [float(row[2]) for row in list(csv.reader(sheet.splitlines()))[2:]] == [50, 25]
