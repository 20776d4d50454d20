"""A draft of the answer in public/ stops the kit, whatever its name or form."""

import gzip
import io
import json
import tarfile
import zipfile

import pytest
from conftest import run_grade, write_files

from harness.kit.handout import read_handout
from harness.model.errors import UserError
from harness.model.folder import load_assignment

MODEL = """\
def longest(words):
    best = ""
    for word in words:
        if len(word) > len(best):
            best = word
    return best
"""
STARTER = 'def longest(words):\n    """The first of the longest."""\n    return words[0]\n'
DRAFT = "def longest(words):\n    return max(words, key=len)\n"
FILES = {
    "config.yaml": "seed: 1\nassignment: own\n",
    "own/words.py": MODEL,
    "own/twice.py": "print(2 * int(input()))\n",
    "own/public/assignment.md": "Mend `longest`, and write twice.py.",
    "own/public/starter/words.py": STARTER,
    "own/assignment.py": """
        from harness import Assignment, Calls, CodePart, Program

        ASSIGNMENT = Assignment("own", "Own", [
            CodePart("a", "A", Calls("words.py", "longest", [(["a", "bc"],), (["d"],)]), 4),
            CodePart("b", "B", Program("twice.py", ["1", "7"]), 4),
        ])
    """,
}


def zipped(name, data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


def tarred(name, data):
    file, info = io.BytesIO(), tarfile.TarInfo(name)
    info.size = len(data)
    with tarfile.open(fileobj=file, mode="w") as archive:
        archive.addfile(info, io.BytesIO(data))
    return gzip.compress(file.getvalue())


def notebook(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source.splitlines(True)}]})


def old_notebook(source):
    cells = [{"cell_type": "code", "input": source.splitlines(True), "outputs": []}]
    return json.dumps({"nbformat": 3, "metadata": {}, "worksheets": [{"cells": cells}]})


LEAKS = {
    "starter/words.py.bak": (DRAFT, "defines longest"),
    "notes.txt": (f"Try this:\n\n{DRAFT}".encode("utf-16"), "defines longest"),
    "unfinished": (DRAFT.replace("len)", "len"), "defines longest"),
    "scratch.ipynb": (notebook(DRAFT), "defines longest"),
    "format-3.ipynb": (old_notebook(DRAFT), "defines longest"),
    "old.zip": (zipped("inner.zip", zipped("v1.py", DRAFT)), "v1.py in "),
    "old.tgz": (tarred("v1.py", DRAFT.encode()), "v1.py in "),
    "page.html": (f"<pre>{MODEL.replace('>', '&gt;')}</pre>", "page.html"),
    "renamed.txt": (MODEL.replace("longest", "attempt"), "holds the model answer"),
    "starter/words.py": (STARTER + MODEL.replace("\n", "\n# ")[19:], "holds the model answer"),
    "twice_v1.txt": ("n = int(input())\nprint(n + n)\n", "reads input and prints"),
    "old.7z": (b"7z\xbc\xaf\x27\x1c", "cannot be checked"),
}
HARMLESS = {
    "assignment.md": f"This is too slow:\n\n{DRAFT}",
    "starter/words.py.orig": STARTER,
    "signature.txt": "def longest(words):\n    ...\n\nUse input() and print() in twice.py.",
    "starter/data.zip": zipped("words.txt", "longest\nbest\n"),
    "starter/picture.png": b"\x89PNG\r\n" + bytes(range(256)),
}


def write_assignment(home, public):
    write_files(home, FILES)
    for name, data in public.items():
        (home / "own/public" / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return load_assignment(home / "own")


@pytest.mark.parametrize("name", LEAKS)
def test_a_draft_is_refused(tmp_path, name):
    data, said = LEAKS[name]
    with pytest.raises(UserError, match=said):
        read_handout(write_assignment(tmp_path, {name: data}))


def test_signatures_data_and_the_assignments_own_listings_are_not(tmp_path):
    handout = read_handout(write_assignment(tmp_path, HARMLESS))
    assert HARMLESS.keys() <= {*handout.public, *(f"starter/{name}" for name in handout.starter)}


@pytest.mark.parametrize("command", ["kit", "gradescope"])
def test_a_refusal_stops_the_command(tmp_path, command):
    write_assignment(tmp_path, {"notes.txt": DRAFT})
    done = run_grade(command, "out.zip", cwd=tmp_path)
    assert done.returncode == 2 and "defines longest" in done.stderr, done.stderr
    assert not (tmp_path / "out.zip").exists()
