"""A student whose Python is not the marker's, as the tutor and the kit each see it."""

import subprocess
import sys
import zipfile

import pytest
from conftest import unpack
from courses import DOUBLES, TinyCourse

from harness.judge.suite_file import read_section, zipped

RUNNING = sys.version_info.minor
# Each is right on these versions.
HAND_INS = {
    "quotes": ('def double(n):\n    return int(f"{dict(n=n)["n"]}") * 2\n', range(12, 99)),
    "method": (
        "def double(n):\n    return 2 * n if n < 8 or n.is_integer() else 0\n",
        range(12, 99),
    ),
    "caught": (
        "import math\ndef double(n):\n    try:\n"
        "        return 2 * n if n < 8 else round(math.fma(n, 2, 0))\n"
        "    except:\n        return 0\n",
        range(13, 99),
    ),
    "lazy": ("def double(n: Number):\n    return 2 * n\nNumber = int\n", range(14, 99)),
    "removed": (f"import imp\n{DOUBLES}", range(12)),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = TinyCourse(tmp_path_factory.mktemp("pythons"))
    course.configure()
    return course


def test_a_mark_that_another_python_may_explain_waits_with_no_suggestion(course):
    for name, (code, _) in HAND_INS.items():
        course.write(f"class/{name}/double.py", code)
    said = course.run("class")
    for name, (_, versions) in HAND_INS.items():
        part = course.results[name]["parts"]["b"]
        if RUNNING in versions:
            assert part["mark"] == 6
        else:
            assert (part["mark"], part["suggested"]) == (None, None)
            assert part["diagnosis"] == "other-python"
            assert f"waits for {name}: Line " in said
    assert f"The work is marked with Python 3.{RUNNING}." in said
    assert "opening bracket" not in course.shown()


def test_the_kit_names_the_markers_python_and_refuses_what_that_would(course, tmp_path):
    assert f"marked with Python 3.{RUNNING}" in course.run("kit", "kit.zip")
    kit = unpack(course.home / "kit.zip", tmp_path)

    def check(code):
        (kit / "double.py").write_text(code)
        done = subprocess.run([sys.executable, "-S", kit / "check.py"], capture_output=True)
        return done.returncode, done.stdout.decode(errors="replace")

    # The kit is made to say that another version built it.
    marker, pack = 12 if RUNNING == 11 else 11, kit / ".kit/library/suites.zip"
    with zipfile.ZipFile(pack) as archive:
        sections = {name[:-5]: read_section(archive, name[:-5]) for name in archive.namelist()}
    assert sections["main"]["python"] == RUNNING
    pack.write_bytes(zipped(sections | {"main": sections["main"] | {"python": marker}}))

    status, said = check(DOUBLES)
    assert status == 0
    assert f"marked with Python 3.{marker}, and this is Python 3.{RUNNING}." in said
    only_here, only_there = ("removed", "quotes") if RUNNING == 11 else ("quotes", "removed")
    status, said = check(HAND_INS[only_here][0])
    assert status == 1 and "FAIL  It suits the version of Python" in said
    assert "for a tutor to mark, out of 6\n" in said.replace("\r", "")
    status, said = check(HAND_INS[only_there][0])
    assert status == 1 and f"marked with Python 3.{marker}, which has it" in said
