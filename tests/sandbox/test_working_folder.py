"""Each case has a folder of its own to write in, and leaves nothing behind."""

import os
import textwrap
from pathlib import Path

import pytest
from conftest import needs_posix, needs_sandbox
from courses import TINY

from harness.model.faults import Fault
from harness.model.folder import load_assignment
from harness.model.runs import Case, RunOptions
from harness.sandbox.launch import open_launcher
from harness.sandbox.session import open_session
from harness.sandbox.setting import Limits
from harness.system.folders import empty

pytestmark = needs_sandbox

ASSIGNMENT = load_assignment(TINY)
IMPORTS = "import asyncio, os, pathlib, shutil, sqlite3, tempfile, time\n"


@pytest.fixture(scope="module", params=["kernel", "trusted"])
def launcher(request, tmp_path_factory):
    with open_launcher(ASSIGNMENT, Limits(), request.param, tmp_path_factory.mktemp("s")) as one:
        yield one


def replies(launcher, body, cases=3, files=()):
    source = f"{IMPORTS}def double(n):\n{textwrap.indent(textwrap.dedent(body), '    ')}"
    code = {"double.py": source.encode(), **dict(files)}
    with open_session(launcher, ASSIGNMENT, "b", code) as session:
        found = session.ask([Case((n,), None, 0, 0) for n in range(cases)], RunOptions(10**6))
    assert not any(map(os.listdir, launcher.setting.writable))
    return found, session.refused


def answers(launcher, body, **options):
    found, refused = replies(launcher, body, **options)
    assert refused is None
    return [answer for reply in found for answer in reply.answers]


def test_nothing_passes_to_the_next_case(launcher):
    body = """
        seen = os.listdir() + os.listdir(tempfile.gettempdir())
        os.makedirs("a/b"), open("a/b/c", "w"), open("d", "w"), tempfile.mkstemp()
        os.chdir("a")
        return seen
    """
    assert answers(launcher, body) == [[]] * 3


def test_data_files_are_there_afresh_for_each_case(launcher):
    body = """
        before = open("data/words.txt").read()
        open("data/words.txt", "r+").write("new")
        return before
    """
    assert answers(launcher, body, files={"data/words.txt": b"old"}) == ["old"] * 3


def test_the_library_works_in_it(launcher):
    body = """
        pathlib.Path("a").touch()
        with tempfile.TemporaryDirectory() as folder:
            shutil.move(shutil.copy2("a", folder), "b")
        os.replace(shutil.copy("b", "c"), "d")
        with sqlite3.connect("e") as database:
            database.execute("create table t (n)")
        return [asyncio.run(asyncio.sleep(0, n)), *sorted(os.listdir())]
    """
    assert answers(launcher, body, cases=2) == [[n, "a", "b", "d", "e"] for n in range(2)]


@pytest.mark.parametrize(
    "fill",
    [
        "for k in range(10): open(str(k), 'wb').write(bytes(10 << 20))",
        "open('a', 'wb').write(bytes(20 << 20))",
        "for k in range(6000): os.mkdir(str(k))",
        "for k in range(3000): os.mkdir('in'), os.chdir('in')",
    ],
)
def test_its_size_is_limited(launcher, fill):
    found, _ = replies(launcher, f"{fill}\nimport threading; threading.Event().wait(5)", cases=1)
    assert found[0].fault is Fault.DISK


@needs_posix
def test_emptying_follows_no_link(tmp_path):
    kept, folder = tmp_path / "kept" / "marks", tmp_path / "work"
    kept.parent.mkdir()
    kept.write_text("10")
    (folder / "inner").mkdir(parents=True)
    Path(folder, "inner", "link").symlink_to(kept.parent)
    Path(folder, "locked").mkdir(0)
    empty(str(folder))
    assert (list(folder.iterdir()), kept.read_text()) == ([], "10")
