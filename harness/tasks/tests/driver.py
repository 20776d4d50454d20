"""In the student's process: runs the chosen tests under real pytest, one reply for each.

A test is asked for as [target, name, place, count]: the file or folder that pytest is given, the
test's name without parameters, and its place among the `count` tests of that name. So it is found
even if its id depends on the student's code, or on chance.
"""

import functools
import inspect
import linecache
import math
import os
import re
import sys
import threading
import time
import unittest
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Any

from harness.model.groups import grouped
from harness.model.task import Child
from harness.model.values import Json
from harness.source.imports import module_of
from harness.tasks.tests import gradescope_utils
from harness.tasks.tests.importing import Importer
from harness.tasks.tests.tampering import WATCHER, Watcher

PASSED, FAILED, SKIPPED, XFAILED = "passed", "failed", "skipped", "xfailed"
UNLOADED = "unloaded"  # its file raised an error as it was imported
FEWER = "fewer"  # a sign: pytest found fewer tests of its name than with the model answer
LIST = ("", 0, 1)  # asked for in place of a test, to have them all named
SETTING_UP = ("conftest.py", "__init__.py")  # pytest runs these, in any folder that holds tests
ON_THE_STACK = (Path(__file__).parent, Path(__file__).parents[2] / "sandbox")
OPTIONS = (
    "--noconftest",  # until the student's code is there, since it may import that
    *("-p", "no:cacheprovider", "-p", "no:faulthandler", "-p", "no:stepwise"),
    *("-p", "no:unraisableexception", "-p", "no:threadexception"),  # slow, and they only warn
    *("--capture=sys", "--assert=plain", "--tb=no", "--no-header", "-qq", "-c", os.devnull),
)


@functools.cache
def runner(work: str) -> "Runner":
    """Starting pytest takes longer than most tests do, so it is done before any code is seen."""
    return Runner(work)


class Runner:
    """A pytest session, and a plugin of it. It takes the place of pytest's loop over the tests."""

    def __init__(self, work: str) -> None:
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        import _pytest.pathlib
        import _pytest.tmpdir
        import pytest
        from _pytest.config import _prepareconfig
        from _pytest.logging import _FileHandler

        # pytest logs to the null device, which not every sandbox lets it open. Ours is open.
        _FileHandler._open = lambda self: open(1, "w", closefd=False)  # type: ignore  # noqa: SIM115
        for module in (_pytest.pathlib, _pytest.tmpdir):  # they would link to the latest tmp_path
            vars(module)["_force_symlink"] = lambda *_: None
        # Code that shows its stack would try to read the marker's own files, and be refused.
        for path in (path for folder in ON_THE_STACK for path in folder.glob("*.py")):
            linecache.cache[str(path)] = (0, None, [], str(path))
        self.target = ""
        self.importer: Importer | None = None
        self.items: dict[str, list[Any]] = {}  # by name without parameters
        self.uncollected: dict[str, dict[str, Json]] = {}  # the reply, by file, class or folder
        self.raised: BaseException | None = None
        self.reports: list[Any] = []
        self.score: float | None = None
        with warnings.catch_warnings():  # other parts' code may run in a fork of this process
            places = [f"--rootdir={work}", f"--confcutdir={work}", work]
            self.config: Any = _prepareconfig([*OPTIONS, *places], [self])
            self.config._do_configure()
            self.session: Any = pytest.Session.from_config(self.config)
            self.config.hook.pytest_sessionstart(session=self.session)
        plugins = self.config.pluginmanager
        plugins._noconftest = plugins._configured = False  # so a conftest.py may name plugins
        plugins.getplugin("capturemanager").suspend_global_capture(in_=True)  # until it is needed

    def run_batch(self, child: Child, file: str, orders: Sequence[Sequence[Any]]) -> None:
        """`file` is the student's."""
        self.child, self.is_new_batch = child, True
        self.module = module_of(file)
        self.importer = self.importer or self._start()
        for folder in {parent for name in child.brought for parent in PurePosixPath(name).parents}:
            for name in {str(folder / name) for name in SETTING_UP} - child.brought.keys():
                if os.path.isfile(students := os.path.join(child.work, name)):
                    os.remove(students)
        self.importer.explains = any(is_told for *_, is_told in orders)
        last = (0, ("", *LIST), False)
        for (seed, (self.target, *test), _), (_, following, _) in pairwise([*orders, last]):
            if not child.attempt(seed, self._run, test, following[1:]):
                return

    def _start(self) -> Importer:
        child = self.child
        unittest.main = lambda *_, **__: None  # type: ignore[assignment]  # a file may call it
        os.environ["HOME"] = temporary = os.environ["TMPDIR"]  # doctest looks there for .pdbrc
        self.config._tmp_path_factory._basetemp = Path(temporary)
        gradescope_utils.install(child.stage, functools.partial(setattr, self, "score"))
        time.sleep = functools.partial(self._sleep, time.sleep)
        self.watcher = Watcher(child)
        sys.meta_path.insert(0, importer := Importer(child, self.config, self.watcher))
        return importer

    def _sleep(self, skip: Callable[[float], None], seconds: float) -> None:
        """A student's pause is skipped, but a test may be waiting for a clock or a thread."""
        skip(seconds)
        is_meant = WATCHER in sys._getframe(1).f_globals or threading.active_count() > 1
        if is_meant and not self.child.options.terse:
            threading.Event().wait(seconds)

    # Collecting.

    def _begin_batch(self, importer: Importer) -> None:
        """Collecting is too slow for each try at a mend. Running the test files again will do, if
        the tests reach the student's code only by the names in those files."""
        self.child.start_run()
        items = [item for named in self.items.values() for item in named]
        is_reusable = items and not self.uncollected and not any(map(_holds_code, items))
        if self.child.options.terse and is_reusable:
            importer.run_again()
        else:
            importer.forget()
            self._collect()
        self.child.loaded()
        self.is_new_batch = False

    def _collect(self) -> None:
        plugins, self.uncollected = self.config.pluginmanager, {}
        while plugins._conftest_plugins:  # they hold the student's code as it was before
            plugins.unregister(plugins._conftest_plugins.pop())
        plugins._dirpath2confmods.clear()
        self.config.args = [os.path.join(self.child.work, self.target)]
        try:
            self.config.hook.pytest_collection(session=self.session)
        except BaseException as error:  # such as exit(), or the result of a broken conftest.py
            self.uncollected = self.uncollected or {"": self._reply(UNLOADED, error)}
        self.items = grouped((_name(item), item) for item in self.session.items)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """The student's own tests are left alone."""
        inside = f"{collection_path.relative_to(self.child.work).as_posix()}/"
        return None if any(f"{name}/".startswith(inside) for name in self.child.brought) else True

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self.uncollected[report.nodeid] = {"outcome": SKIPPED}

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            if type(error).__name__ in ("CollectError", "ConftestImportFailure"):
                error = error.__cause__ or error
            self.uncollected[node.nodeid.removeprefix(".")] = self._reply(UNLOADED, error)

    def _listing(self) -> Json:
        tests = []
        for item in self.session.items:
            name, mark = _name(item), item.get_closest_marker("weight")
            test = [name, self.items[name].index(item), len(self.items[name])]
            options = gradescope_utils.options(getattr(item, "obj", None))
            if mark:
                options["mark"] = next(iter([*mark.args, *mark.kwargs.values()]), None)
            tests.append([test, item.nodeid, {key: _plain(v) for key, v in options.items()}])
        broken = [reply for reply in self.uncollected.values() if reply["outcome"] == UNLOADED]
        return broken[0] if broken else {"outcome": PASSED, "tests": tests}

    # Running.

    def _run(self, test: Sequence[Any], following: Sequence[Any]) -> None:
        assert self.importer
        if self.is_new_batch:
            self._begin_batch(self.importer)
        name, _, count = test
        if not name:
            reply = self._listing()
        elif items := self._items(*test):
            reply = self._run_items(items, next(iter(self._items(*following)), None))
            reply["signs"] = self.watcher.signs() + [FEWER] * (len(self.items[name]) < count)
            reply["imported"] = self.module in sys.modules
        else:
            replies = (reply for place, reply in self.uncollected.items() if name.startswith(place))
            reply = next(replies, {"outcome": SKIPPED, "signs": [FEWER]})
        self.child.answers.append(reply)

    def _items(self, name: str, place: int, count: int) -> list[Any]:
        """One, unless the student's code gives the test more parameters than the model's does."""
        items = self.items.get(name, [])
        start, end = (n * len(items) // count for n in (place, place + 1))
        return items[start : max(start + 1, end)]

    def _run_items(self, items: list[Any], following: Any) -> dict[str, Json]:
        self.raised, self.reports, self.score = None, [], None
        shown, function = items[0], getattr(items[0], "function", None)
        try:
            for item, after in pairwise([*items, following]):
                item.repr_failure = item._repr_failure_py = lambda *_, **__: ""  # slow, and unused
                shown = shown if self.raised else item
                item.ihook.pytest_runtest_protocol(item=item, nextitem=after)
            skipped = [report for report in self.reports if report.skipped]
            outcome = PASSED
            if any(report.failed for report in self.reports):
                outcome = FAILED
            elif skipped:
                outcome = XFAILED if hasattr(skipped[0], "wasxfail") else SKIPPED
            reply = self._reply(outcome, None if outcome == PASSED else self.raised)
        except BaseException:
            with suppress(BaseException):  # or the next test would find these fixtures in place
                self.session._setupstate.teardown_exact(None)
            raise
        score = gradescope_utils.options(function).get("score", self.score)
        return reply | {"id": shown.nodeid, "score": _plain(score)}

    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> bool:
        """As pytest's own, with nothing written to a terminal."""
        from _pytest.runner import runtestprotocol

        self.reports += runtestprotocol(item, log=False, nextitem=nextitem)
        return True

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:  # subtests report only in this way
            self.reports.append(report)

    def pytest_runtest_makereport(self, call: Any, item: Any) -> None:
        # unittest's failures are kept on the item, and are not raised.
        for info in [*(getattr(item, "_excinfo", None) or ()), call.excinfo]:
            if info and self.raised is None:
                self.raised = info.value

    def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool | None:
        """Runs an `async def` test, for which pytest needs a plugin."""
        if not inspect.iscoroutinefunction(pyfuncitem.obj):
            return None
        import asyncio

        names = pyfuncitem._fixtureinfo.argnames
        asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
        return True

    def _reply(self, outcome: str, error: BaseException | None) -> dict[str, Json]:
        if error is None:
            return {"outcome": outcome}
        described = self.child.describe(error)
        is_in_tests = not described.file or described.file in self.child.brought
        missing = _missing(error) if is_in_tests else ""
        return {"outcome": outcome, "error": vars(described), "missing": missing}


def _name(item: Any) -> str:
    return f"{item.parent.nodeid}::{getattr(item, 'originalname', item.name)}"


def _plain(value: object) -> Json:
    """An author's option or score, as JSON."""
    if value is None or isinstance(value, str):
        return value
    with suppress(TypeError, ValueError):
        if math.isfinite(number := float(value)):  # type: ignore[arg-type]
            return number
    return repr(value)


def _missing(error: BaseException) -> str:
    """What a test asked for that is not there, such as "half" or "Stack.push"."""
    if isinstance(error, ImportError):
        return "".join(re.findall(r"^cannot import name '(\w+)'", str(error)))
    if isinstance(error, AttributeError) and not inspect.ismodule(error.obj):
        kind = error.obj if isinstance(error.obj, type) else type(error.obj)
        return f"{kind.__name__}.{error.name}"
    return str(error.name) if isinstance(error, AttributeError | NameError) else ""


def _holds_code(item: Any) -> bool:
    """Whether a test has a function or class among its parameters, or kept in its own class."""
    held = [*getattr(getattr(item, "callspec", None), "params", {}).values()]
    owner = getattr(item, "cls", None) or object
    held += [value for name, value in vars(owner).items() if name[0] != "_"]
    return any(
        callable(each) and getattr(each, "__module__", "") != item.module.__name__ for each in held
    )
