"""A folder of awkward tests must pass and fail under the marker just as under plain pytest."""

import os
import re
import subprocess
import sys

import pytest
from conftest import mark_class, write_files

MODEL = """
import logging, sys, time, warnings

sys.setrecursionlimit(20_000)

def double(n):
    return 2 * n

def depth(n):
    return n and 1 + depth(n - 1)

async def later(n):
    return double(n)

def save(path, n):
    logging.getLogger("m").warning("saving %s", double(n))
    with open(path, "w") as file:
        print(double(n), file=file)

def quiet(n):
    return n

def age(born):
    return time.monotonic() - born

if __name__ == "__main__":
    print(double(int(sys.argv[1]) + int(input())))
"""
TESTS = {
    "conftest.py": """
        import pytest

        pytest_plugins = ["suite.plugin"]

        def pytest_addoption(parser):
            parser.addoption("--size", default=3)

        def pytest_generate_tests(metafunc):
            if "size" in metafunc.fixturenames:
                metafunc.parametrize("size", range(metafunc.config.getoption("size")))
    """,
    "suite/__init__.py": "",
    "suite/plugin.py": """
        import pytest
        from m import double

        @pytest.fixture(scope="session")
        def four():
            return double(2)
    """,
    "suite/helpers.py": "def twice(n):\n    return n + n\n",
    "suite/rows/one.txt": "2 4\n",
    "suite/rows/two.txt": "3 6\n",
    "suite/deeper/__init__.py": "",
    "suite/deeper/conftest.py": """
        import pytest

        @pytest.fixture(scope="module", params=[2, 3])
        def n(request):
            return request.param
    """,
    "suite/deeper/nested_test.py": """
        import m
        from ..helpers import twice

        def test_nested(n):
            assert m.double(n) == twice(n)

        def test_again(n, four):
            assert four == 4
    """,
    "suite/test_async.py": """
        import asyncio, unittest
        import m

        class Later(unittest.IsolatedAsyncioTestCase):
            async def test_later(self):
                await asyncio.sleep(0)
                self.assertEqual(await m.later(3), 6)
    """,
    "suite/test_files.py": """
        import os, tempfile
        from pathlib import Path
        import pytest
        import m

        HERE = Path(__file__).parent

        @pytest.mark.parametrize("path", sorted(HERE.glob("rows/*")), ids=lambda path: path.name)
        def test_row(path):
            n, due = map(int, path.read_text().split())
            assert m.double(n) == due

        def test_tmp_path(tmp_path, caplog, monkeypatch):
            monkeypatch.chdir(tmp_path)
            m.save("a", 3)
            assert caplog.messages == ["saving 6"]

        def test_writes():
            m.save(HERE / "kept", 2)
            with tempfile.TemporaryDirectory() as folder:
                m.save(os.path.join(folder, "a"), 1)

        def test_reads_what_was_written():
            assert (HERE / "kept").read_text() == "4\\n"
    """,
    "suite/test_script.py": """
        import importlib, io, runpy, sys
        from unittest.mock import patch
        import pytest
        import m

        @pytest.mark.parametrize("run", ["path", "module"])
        def test_script(run, monkeypatch, capsys):
            monkeypatch.setattr(sys, "argv", ["m.py", "1"])
            monkeypatch.setattr(sys, "stdin", io.StringIO("2"))
            if run == "path":
                runpy.run_path("m.py", run_name="__main__")
            else:
                runpy.run_module("m", run_name="__main__")
            assert capsys.readouterr().out == "6\\n"

        def test_reload():
            m.double = None
            assert importlib.reload(m).double(2) == 4
    """,
    "suite/test_state.py": """
        import contextlib, inspect, random, time
        from unittest.mock import ANY, patch
        import pytest
        import m

        random.seed(5)
        import fractions
        LEFT = [1, 2, 3]
        with contextlib.suppress(OSError):  # as libraries look for their settings
            open("../settings.ini").close()

        @pytest.fixture(scope="module", autouse=True)
        def no_divmod():
            with patch("builtins.divmod", side_effect=AssertionError):
                yield

        def test_first_draw():
            assert random.random() == random.Random(5).random()

        def test_second_draw():
            same = random.Random(5)
            assert random.random() == (same.random(), same.random())[1]

        def test_takes_one():
            LEFT.pop()

        def test_takes_another():
            LEFT.pop()
            assert len(LEFT) == 1

        def test_deep():
            assert m.depth(8000) == 8000

        def test_sizes(size):
            assert [m.double(size), inspect.stack()] == [2 * size, ANY]

        @pytest.mark.filterwarnings("error")
        def test_no_warning():
            m.quiet(1)

        def test_waits():
            born = time.monotonic()
            time.sleep(0.02)
            assert m.age(born) >= 0.02

        @pytest.mark.xfail
        def test_harder():
            assert m.double(3) == 6

        @pytest.mark.skipif(not hasattr(m, "age"), reason="not written")
        def test_optional():
            assert m.age(0)
    """,
}
BY_NAME = """
import asyncio, random
import pytest
from m import double, later, FUNCTIONS

@pytest.mark.parametrize("f", FUNCTIONS)
def test_each(f):
    assert f(3) == 6

@pytest.mark.parametrize("n", [random.randrange(10**6) for _ in range(2)])
async def test_later(n):
    await asyncio.sleep(0)
    assert await later(n) == 2 * n
"""
MODEL += "\nFUNCTIONS = [double, double]\n"
HAND_INS = {
    "right": MODEL.replace("2 * n", "n + n").replace("[double, ", "[lambda n: 2 * n, "),
    "square": MODEL.replace("2 * n", "n**2 + 0"),
    "sloppy": MODEL.replace("    return n\n", "    warnings.warn('old')\n")
    .replace("def age", "def old")
    .replace("20_000", "1000 + 0")
    .replace("depth(n - 1)", "depth(n)"),
    "more": MODEL.replace("[double, double]", "[double, double, abs]"),
    "fewer": MODEL.replace("[double, double]", "[double]"),
}
OWN_TESTS = {
    "__init__.py": "",
    "conftest.py": "raise SystemExit",
    "suite/test_own.py": "def test_own():\n    assert False\n",
    "suite/rows/conftest.py": "raise SystemExit",
}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    home = tmp_path_factory.mktemp("like-pytest")
    assignment = """
        from harness import Assignment, CodePart, Tests

        ASSIGNMENT = Assignment("week", "Week", [
            CodePart("a", "", Tests("m.py", "suite"), 25),
            CodePart("b", "", Tests("m.py", "public/test_by_name.py"), 4),
        ])
    """
    more = {"m.py": MODEL, "public/test_by_name.py": BY_NAME, "assignment.py": assignment}
    write_files(home / "week", TESTS | more)
    (home / "config.yaml").write_text("seed: 1\nassignment: week\n")
    hand_ins = HAND_INS | {"right": {"m.py": HAND_INS["right"], **OWN_TESTS}}
    return {id: row["parts"] for id, row in mark_class(home, hand_ins, entry="m.py").items()}


def under_pytest(folder, code):
    """Whether each test passed."""
    write_files(folder, {**TESTS, "m.py": code, "pytest.ini": ""})
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"}
    command = [sys.executable, "-m", "pytest", "-v", "--tb=no", f"--basetemp={folder}/t", "suite"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    lines = re.findall(r"^(suite/\S+) (\w+)", done.stdout, re.MULTILINE)
    return {id: outcome in ("PASSED", "XPASS") for id, outcome in lines}


@pytest.mark.parametrize(("id", "failures"), [("right", 0), ("square", 8), ("sloppy", 4)])
def test_the_same_tests_fail_in_the_same_order_and_the_rest_earn_their_share(
    parts, tmp_path, id, failures
):
    passed, part = under_pytest(tmp_path, HAND_INS[id]), parts[id]["a"]
    assert part["failed_tests"] == [test for test in passed if not passed[test]]
    assert (part["moves_judged"], len(passed), part["mark"]) == (25, 25, 25 - failures)


def test_ids_may_depend_on_the_code_or_on_chance_and_a_test_may_be_async(parts):
    assert parts["right"]["b"]["mark"] == 4
    assert parts["square"]["b"]["suggested"] is None


def test_further_parameters_are_all_run_and_named_as_the_student_has_them(parts):
    part = parts["more"]["b"]
    assert (part["mark"], part["failure"]["case"]) == (3, "test_each[abs]")


def test_code_that_gives_fewer_tests_waits(parts):
    assert parts["fewer"]["b"]["mark"] is None
    assert "fewer tests" in parts["fewer"]["b"]["doubt"]
