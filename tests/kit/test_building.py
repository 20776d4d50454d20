"""Building a kit for any assignment, and what stops one from being built."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from conftest import ROOT, unpack
from courses import Course, TinyCourse

from harness.kit.build import lend_bytecode

MODEL = (ROOT / "reference" / "nim" / "nim_player.py").read_text()


@pytest.fixture
def own(tmp_path):
    Course(tmp_path).configure()
    own = shutil.copytree(ROOT / "reference" / "nim", tmp_path / "own")
    main = own / "assignment.py"
    main.write_text(main.read_text().replace("size=200", "size=40"))  # far fewer games to pack
    return own


def append(path, text):
    path.write_text(f"{path.read_text() if path.exists() else ''}\n{text}\n")


def refusal(grade, own):
    done = grade("kit", "kit.zip", "--assignment", own)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert not (own.parent / "kit.zip").exists()
    return done.stderr


def test_a_function_assignments_kit_shows_the_failing_call(tmp_path):
    course = TinyCourse(tmp_path)
    course.configure()
    course.run("kit", "kit.zip")
    unpack(tmp_path / "kit.zip", tmp_path)
    course.write("tiny-kit/double.py", "def double(n): return 99 if n == 7 else n + n\n")
    command = [sys.executable, "-IS", "tiny-kit/check.py", "--json"]
    found = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)
    assert found["verdict"] == "wrong-answer"
    assert {"  Your code returned: 99", "  The right answer: 14"} <= set(found["explanation"])


def test_a_table_of_all_that_the_check_shows_does_not_get_full_marks(tmp_path):
    course, table = TinyCourse(tmp_path), {}
    course.configure()
    course.run("kit", "kit.zip")
    unpack(tmp_path / "kit.zip", tmp_path)
    with zipfile.ZipFile(tmp_path / "tiny-kit/.kit/library/suites.zip") as suites:
        main = json.loads(suites.read("b/main.json"))
        rows = [*main["cases"], *json.loads(suites.read("b/fresh.json"))]
    for case, key, *_ in rows + [row for again in main["variants"].values() for row in again]:
        table[case["tuple"][0]] = key[0]
    for folder in ("tiny-kit", "class/ann"):
        course.write(f"{folder}/double.py", f"def double(n): return {table}.get(n)\n")
    command = [sys.executable, "-IS", "tiny-kit/check.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0
    assert "Marking also uses 3 calls that this check keeps back." in done.stdout
    course.run("class")
    assert course.results["ann"]["verdict"] == "wrong-answer"


def test_bytecode_is_lent_only_to_an_exact_copy(tmp_path):
    folder = shutil.copytree(ROOT / "harness/system", tmp_path / "harness/system")
    shutil.rmtree(folder / "__pycache__")
    changed = folder / "scratch.py"
    changed.write_bytes(changed.read_bytes().replace(b"import", b"IMPORT"))  # of the same size
    lend_bytecode(tmp_path)
    lent = {path.name.partition(".")[0] for path in folder.glob("__pycache__/*.pyc")}
    assert lent == {path.stem for path in folder.glob("*.py")} - {"scratch"}


def test_a_lecturers_kit_has_all_of_public(grade, own, tmp_path):
    public = own / "public"
    append(public / "rules.py", "open(__file__.replace('rules.py', 'words.txt')).close()")
    (public / "starter" / "board.py").write_text("import colours\nFONT = 'font.ttf'")
    for name in ("words.txt", "starter/colours.py", "starter/font.ttf", "starter/unused.py"):
        (public / name).write_text("")
    (tmp_path / "kit.zip").touch()
    done = grade("kit", "kit.zip", "--assignment", own)
    assert done.returncode == 0, done.stderr
    names = {name.rpartition("/")[2] for name in zipfile.ZipFile(tmp_path / "kit.zip").namelist()}
    assert {"words.txt", "board.py", "colours.py", "font.ttf", "unused.py"} <= names
    assert "unused.py" in done.stdout
    first = (tmp_path / "kit.zip").read_bytes()
    assert grade("kit", "kit.zip", "--assignment", own).returncode == 0
    assert (tmp_path / "kit.zip").read_bytes() == first
    assert "is not a Gradescope autograder" in grade("gradescope", "kit.zip").stderr


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("public/starter/nim_player.py", "def pick(n): return n % 4 or 1", "the starter gets full"),
        ("nim_player.py", "def pick(n): return 1", "the model answer does not get full marks"),
        ("public/assignment.md", MODEL, "holds the model answer"),
        ("public/starter/nim_game.py", "def pick(n): return n % 4", "it may be an answer"),
        ("public/rules.py", "def later(): from .. import nim_player", "imports nim_player.py"),
        ("public/rules.py", "def later(): import reference.nim", "imports reference.nim"),
        ("public/rules.py", "def later(): import harness.tasks.game.search", "game.search"),
        ("public/rules.py", "def later(): from harness import Course", "workspace"),
        ("public/solution.py", MODEL, "holds the model answer"),
        ("public/starter/nim_player.py.bak", MODEL, "holds the model answer"),
        ("public/rules.py", "import yaml", "No module named 'yaml'"),
    ],
    ids=lambda value: value[:30],
)
def test_an_unsound_kit_is_not_written(grade, own, file, text, said):
    append(own / file, text)
    assert said in refusal(grade, own)


def test_a_link_is_never_followed(grade, own):
    (own / "public" / "assignment.md").rename(own / "notes.md")
    (own / "public" / "assignment.md").symlink_to("../notes.md")
    assert "is a link" in refusal(grade, own)


def test_a_linked_folder_gives_the_kit_nothing(grade, tmp_path):
    TinyCourse(tmp_path).configure()
    own = tmp_path / "tiny"
    (own / "notes").mkdir()
    (own / "notes" / "private.txt").write_text("for staff")
    (own / "public" / "starter" / "linked").symlink_to("../../notes")
    if grade("kit", "kit.zip", "--assignment", own).returncode == 0:
        assert "private.txt" not in " ".join(zipfile.ZipFile(tmp_path / "kit.zip").namelist())
    else:
        assert "is a link" in refusal(grade, own)


@pytest.mark.parametrize("name", ["download.zip", "notes.txt"])
def test_another_file_is_not_overwritten(grade, tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("work.py", "")
    before = (tmp_path / name).read_bytes()
    done = grade("kit", name)
    assert done.returncode == 2 and name in done.stderr
    assert (tmp_path / name).read_bytes() == before
