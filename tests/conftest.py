import compileall
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import every_task
import fork_server
import hypothesis
import pytest
from filelock import FileLock

from harness.kit.build import lend_bytecode

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
GRADE = str(Path(sys.executable).with_name("grade.exe" if os.name == "nt" else "grade"))
HAS_SANDBOX = sys.platform in ("linux", "darwin")
TRUST = [] if HAS_SANDBOX else ["--trusted"]  # all the code that the tests mark is their own
NO_BROWSER = "the page tests need Chromium, on PATH or named by the variable CHROMIUM"

# These are started first, so that no worker is left with a long file at the end.
SLOWEST = (
    "reference/cake/test_pickers.py",  # this and the next mark classes that later files share
    "tasks/test_tasks.py",
    "kit/test_kit.py",
    "review/test_review.py",
    "sandbox/test_misbehaviour.py",
    "judge/test_growth.py",
    "reference/fusc/test_fusc.py",
    "reference/cake/test_causes.py",
    "commands/test_grade.py",
    "reports/test_feedback.py",
    "reference/test_contract.py",
    "tasks/test_how_to.py",
    "workspace/test_reports_folder.py",
    "gradescope/test_gradescope.py",
    "reference/nim/test_nim.py",
    "judge/test_bound.py",
    "commands/test_doctor.py",
    "kit/test_building.py",
    "commands/test_new.py",
    "workspace/test_one_truth.py",
    "workspace/test_changed_course.py",
    "sandbox/test_sandbox.py",
    "reports/test_class_page.py",
    "commands/test_mark.py",
    "workspace/test_upgrade.py",
    "tasks/tests/test_styles.py",
    "sandbox/test_platforms.py",
)

needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason="needs the kernel's sandbox")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes or permissions")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

pytest_plugins = ["review_page"]
pytest.register_assert_rewrite("courses", "written_answers")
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


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    places = {ROOT / "tests" / name: place for place, name in enumerate(SLOWEST)}
    items.sort(key=lambda item: places.get(item.path, len(SLOWEST)))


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


def run_script(*command, cwd):
    """Run a Python script that wraps the command, likewise in a fork."""
    if fork_server.can_run(os.environ):
        return fork_server.run(command, cwd, dict(os.environ), "", timeout=120)
    command = [sys.executable, "-P", *map(str, command)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120)


@contextmanager
def reviewing(*options, cwd, env=None, launch=False):
    """A running `grade review`, with its `url`. It is a fork, unless that will not do."""
    command, env = [GRADE, "review", *options], dict(os.environ if env is None else env)
    if launch or not fork_server.can_run(env):
        server = subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.PIPE, text=True)
        first_line = server.stdout.readline
    else:
        server = fork_server.start_review(command, cwd, env)
        first_line = server.first_line
    with server:
        try:
            server.url = first_line().split()[-1]
            yield server
        finally:
            server.kill()


def unpack(archive, folder):
    """Unpacks a kit or a Gradescope bundle, as it is after its first run. Gives its top folder."""
    shutil.unpack_archive(archive, folder)
    (library,) = [*folder.glob("*/.kit/library"), *folder.glob("library")]
    lend_bytecode(library)
    return library.parents[1] if library.parent.name == ".kit" else folder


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
    jobs = () if "--jobs" in args else ("--jobs", 1)  # the tests themselves keep every core busy
    done = run_grade("class", *args, *jobs, cwd=home)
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
def built_once(tmp_path_factory):
    """Gives the folder that `build(folder)` fills. Whichever xdist worker asks first builds it."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root

    def folder_for(name, build):
        folder, finished = root / name, root / f"{name}.finished"
        with FileLock(root / f"{name}.lock"):
            if not finished.exists():
                folder.mkdir(exist_ok=True)
                build(folder)
                finished.touch()
        return folder

    return folder_for


@pytest.fixture(scope="session")
def week(built_once):
    """The assignment with every kind of task, with its class marked. Change nothing in it."""

    def build(home):
        write_files(home / "week", every_task.WEEK)
        (home / "config.yaml").write_text("seed: 1\nmoves: 1000\nassignment: week\n")
        mark_class(home, every_task.HAND_INS)

    home = built_once("week", build)
    return SimpleNamespace(home=home, results=results_in(home / "reports"))


@pytest.fixture(scope="session")
def week_kit(built_once, week):
    def build(folder):
        done = run_grade("kit", folder / "kit.zip", cwd=week.home)
        assert done.returncode == 0, done.stderr

    return built_once("week-kit", build) / "kit.zip"


@pytest.fixture(scope="session")
def marked_pickers(built_once):
    """Gives the class of sample pickers, marked with a seed. Change nothing in it."""

    def with_seed(seed=0):
        def build(home):
            shutil.copytree(SAMPLES / "pickers", home / "class", dirs_exist_ok=True)
            (home / "config.yaml").write_text(f"seed: {seed}")
            mark_class(home, {})

        home = built_once(f"pickers-{seed}", build)
        return SimpleNamespace(home=home, results=results_in(home / "reports"))

    return with_seed


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        # Chromium draws its address bar's menus as pages, unseen, at a second for each window.
        # It heeds only one list of features to disable, so ours is added to Playwright's.
        with playwright.chromium.launch(executable_path=path, args=quiet) as first:
            command = first.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
        disabled = re.search(r"--disable-features=[\w,]+", command)[0]
        spare = "SpareRendererForSitePerProcess"  # a process for the next tab, which seldom comes
        quiet.append(f"{disabled},WebUIOmniboxPopup,WebUIOmniboxAimPopup,{spare}")
        with playwright.chromium.launch(executable_path=path, args=quiet) as chromium:
            yield chromium


@pytest.fixture
def page(browser):
    context = browser.new_context()
    yield context.new_page()
    context.close()


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"))
