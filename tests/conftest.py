import compileall
import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import fork_server
import hypothesis
import pytest

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
GRADE = str(Path(sys.executable).with_name("grade.exe" if os.name == "nt" else "grade"))
HAS_SANDBOX = sys.platform in ("linux", "darwin")
TRUST = [] if HAS_SANDBOX else ["--trusted"]  # all the code that the tests mark is their own

needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason="needs the kernel's sandbox")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes or permissions")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")

# On Windows the tests themselves need UTF-8 mode. The commands must work without it, as for users.
if os.environ.pop("PYTHONUTF8", None) and os.name == "nt":
    os.environ["PYTHONIOENCODING"] = "utf-8"


def pytest_configure(config):
    # A shell starts a background job with SIGINT ignored, and each command would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # As an install does. Otherwise, where Python may write no bytecode, each process compiles anew.
    if not hasattr(config, "workerinput"):
        for package in ("harness", "reference"):
            compileall.compile_dir(ROOT / package, quiet=2)


def launch_grade(*args, cwd, **options):
    """Start the installed script, for a test in which the process itself matters."""
    command = [GRADE, *map(str, args), *TRUST]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600, **options)


def run_grade(*args, cwd, env=None, input="", **options):
    """Run the real command, in a fork of a process that has imported it wherever that will do."""
    env = dict(os.environ if env is None else env)
    if options or not fork_server.can_run(env):
        return launch_grade(*args, cwd=cwd, env=env, input=input, **options)
    return fork_server.run([GRADE, *map(str, args), *TRUST], cwd, env, input, timeout=600)


def sample(name):
    return (SAMPLES / "pickers" / name / "cake_picker.py").read_text()


def fix_seed(home):
    """A course whose config names no seed would get a random one."""
    config = home / "config.yaml"
    text = config.read_text("utf-8") if config.exists() else ""
    if "seed:" not in text:
        config.write_text(f"seed: 1\n{text}", "utf-8")


def mark_class(home, hand_ins, *args, entry="cake_picker.py"):
    """Mark {id: source or {file name: text}} with the real command. Returns results by id."""
    for id, files in hand_ins.items():
        for name, text in (files if isinstance(files, dict) else {entry: files}).items():
            path = home / "class" / id / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(text))
    fix_seed(home)
    done = run_grade("class", *args, cwd=home)
    assert done.returncode == 0, done.stderr
    return results_in(home / "reports")


def results_in(reports):
    return {
        row["id"]: row for row in json.loads((reports / "results.json").read_text())["submissions"]
    }


@pytest.fixture
def grade(tmp_path):
    def run(*args, cwd=tmp_path, **options):
        return run_grade(*args, cwd=cwd, **options)

    return run


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("the page tests need Chromium on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        chromium = playwright.chromium.launch(executable_path=path, args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context()
    yield context.new_page()
    context.close()


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"))
