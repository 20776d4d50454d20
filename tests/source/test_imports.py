"""The files that code is found to import are the files that Python runs."""

import subprocess
import sys

import pytest

from harness.source.imports import modules_run, with_needs

FILES = {
    "flat.py": "",
    "unused.py": "",
    "b.py": "",
    "p/__init__.py": "__all__ = []",
    "p/a.py": "from . import b",
    "p/b.py": "",
    "p/q/__init__.py": "from .c import *",
    "p/q/c.py": "from ..b import *",
    "starred/__init__.py": "__all__ = ['listed']",
    "starred/listed.py": "",
    "starred/unlisted.py": "",
    "bare/d.py": "from .e import *",
    "bare/e.py": "import flat",
}
ENTRIES = [
    "import flat as f",
    "import p.a",
    "from p import a",
    "from p.q import *",
    "from starred import *",
    "from bare import d",
    "import importlib\nimportlib.import_module('p.b')",
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n import unused\nelse:\n import flat",
    "TYPE_CHECKING = True\nif TYPE_CHECKING:\n import flat",
]
RUN = """
import importlib, os, sys, typing
before = set(sys.modules)
for source in sys.argv[1:]:
    exec(source, {})
    files = [sys.modules.pop(name).__file__ for name in set(sys.modules) - before]
    print(*(os.path.relpath(file).replace(os.sep, "/") for file in files if file))
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def found(source, **options):
    code = {name: text.encode() for name, text in (FILES | {"main.py": source}).items()}
    return modules_run(code, "main.py", **options)


@pytest.fixture(scope="module")
def really_run(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("imports"), FILES)
    command = [sys.executable, "-S", "-B", "-c", RUN, *ENTRIES]
    lines = subprocess.check_output(command, cwd=folder, text=True).splitlines()
    return dict(zip(ENTRIES, lines, strict=True))


@pytest.mark.parametrize("source", ENTRIES)
def test_it_finds_what_python_runs(really_run, source):
    assert found(source).keys() == {"main.py", *really_run[source].split()}


def test_an_import_from_above_the_top_finds_nothing():
    assert list(found("from .. import flat\nfrom ...p import a")) == ["main.py"]


def test_a_file_that_is_left_out_is_not_followed():
    assert list(found("import bare.d", without=["bare/e.py"])) == ["main.py", "bare/d.py"]


def test_code_past_the_limit_is_listed_but_not_parsed():
    run = found("import bare.d", most=25)
    assert (bool(run["main.py"]), run["bare/d.py"]) == (True, None)


def test_a_models_needs_come_with_it(tmp_path):
    model = {"m.py": "import bare.d\nopen('data/x.txt')", "data/x.txt": "", "data/y.txt": ""}
    files = with_needs(write(tmp_path, FILES | model), ["m.py"])
    assert files.keys() == {*model, "bare/d.py", "bare/e.py", "flat.py"}
