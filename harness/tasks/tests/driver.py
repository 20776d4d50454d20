"""In the student's process: runs the chosen tests under real pytest, one reply for each."""

import builtins
import functools
import importlib
import os
import sys
import threading
import unittest
import warnings
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from harness.model.task import Child

Machinery = list[tuple[Mapping[str, object], str, object]]

PASSED, FAILED, SKIPPED, TAMPERED = "passed", "failed", "skipped", "tampered"
LIST = ""  # asked for in place of a test, to have them all named
FIXTURES = "conftest.py"
OFTEN_PATCHED = ("input", "print", "open")  # by tests themselves
OPTIONS = (
    "--noconftest",  # it may import the student's code, so it is loaded with the first case
    *("-p", "no:cacheprovider", "-p", "no:faulthandler", "-p", "no:stepwise"),
    *("-p", "no:unraisableexception"),  # it only warns, and takes two fifths of a short session
    *("--capture=sys", "--tb=no", "--no-header", "-qq", "-c", os.devnull),
)


@functools.cache
def runner(stage: str) -> "Runner":
    """Starting pytest takes longer than most tests do, so it is done before any code is seen."""
    return Runner(stage)


class Runner:
    """A pytest session, and a plugin of it. It takes the place of pytest's loop over the tests."""

    def __init__(self, stage: str) -> None:
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        import pytest
        from _pytest.assertion import rewrite
        from _pytest.config import _prepareconfig
        from _pytest.logging import _FileHandler

        # pytest logs to the null device, which not every sandbox lets it open. Ours is open.
        _FileHandler._open = lambda self: open(1, "w", closefd=False)  # type: ignore  # noqa: SIM115
        rewrite._rewrite_test = self._compile  # type: ignore[assignment]
        fixtures = ModuleType("marker_fixtures")  # the real capfd needs a file to write to
        vars(fixtures)["capfd"] = pytest.fixture(name="capfd")(lambda capsys: capsys)
        self.stage = stage
        self.raised: BaseException | None = None
        self.logged: list[Any] = []  # subtests report only in this way
        self.items: dict[str | None, Any] = {}  # by name, once they are collected
        self.broken: BaseException | None = None  # what collecting them raised
        self.machinery: Machinery = []
        # Other parts' code may run in a fork of this process, so these are put back.
        finders, hook = sys.meta_path[:], threading.excepthook
        with warnings.catch_warnings():
            places = [f"--rootdir={stage}", f"--confcutdir={stage}", stage]
            config = _prepareconfig([*OPTIONS, *places], [self, fixtures])
            config._do_configure()
            self.session: Any = pytest.Session.from_config(config)
            config.hook.pytest_sessionstart(session=self.session)
        sys.meta_path[:], threading.excepthook = finders, hook
        capture: Any = config.pluginmanager.getplugin("capturemanager")
        capture.suspend_global_capture(in_=True)  # until a test is collected or run
        self.compiled: dict[str, CodeType] = {}  # by path

    def _compile(self, path: Path, config: Any) -> tuple[os.stat_result, CodeType]:
        """Takes the place of pytest's own, so that a loop in a test is counted too."""
        from _pytest.assertion.rewrite import rewrite_asserts

        source, name = path.read_bytes(), str(path)
        if name not in self.compiled:
            rewrite = functools.partial(
                rewrite_asserts, source=source, module_path=name, config=config
            )
            self.compiled[name] = self.child.compile(source, name, rewrite)
        return path.stat(), self.compiled[name]

    def run_batch(self, child: Child, file: str, orders: Sequence[Sequence[Any]]) -> None:
        if not self.machinery:
            unittest.main = lambda *_, **__: None  # type: ignore[assignment]  # a file may call it
            sys.meta_path.insert(0, self.session.config.pluginmanager.rewrite_hook)
            self.machinery = _machinery()
        self.child, self.file, self.is_new_batch = child, file, True
        for (seed, name), (_, following) in pairwise([*orders, (0, None)]):
            if not child.attempt(seed, self._run, name, following):
                return

    def pytest_exception_interact(self, call: Any) -> None:
        self.raised = self.raised or call.excinfo.value

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.logged.append(report)

    def _collect(self) -> None:
        plugins, self.items = self.session.config.pluginmanager, {}
        if fixtures := sys.modules.pop("conftest", None):
            plugins.unregister(fixtures)
        sys.modules.pop(module := self.file.removesuffix(".py"), None)
        plugins.rewrite_hook.mark_rewrite(module, "conftest")
        if os.path.exists(os.path.join(self.stage, FIXTURES)):
            plugins.register(importlib.import_module("conftest"))
        self.raised = None
        collected = self.session.perform_collect([os.path.join(self.stage, self.file)])
        self.items = {item.nodeid.partition("::")[2]: item for item in collected}
        self.broken = self.raised

    def _begin_batch(self) -> None:
        """Collecting is too slow for each try at a mend. Running the test files again will do, if
        the tests reach the student's code only by the names in those files."""
        self.session._setupstate.teardown_exact(None)  # after a test that was stopped
        self.child.load()
        items = self.items.values()
        if not self.child.options.terse or not items or self.broken or any(map(_holds_code, items)):
            self._collect()
        else:
            for name in ("conftest", self.file.removesuffix(".py")):
                if module := sys.modules.get(name):
                    exec(self.compiled[str(module.__file__)], vars(module))
        self.is_new_batch = False

    def _run(self, name: str, following: str | None) -> None:
        from _pytest.runner import runtestprotocol

        if self.is_new_batch:
            self._begin_batch()
        if self.broken:
            raise self.broken.__cause__ or self.broken
        if name == LIST:
            self.child.answers.append(list(self.items))
            return
        self.raised, self.logged = None, []
        item, after = self.items[name], self.items.get(following)
        reports = runtestprotocol(item, log=False, nextitem=after)
        failed = [report for report in (*reports, *self.logged) if report.failed]
        outcome = FAILED if failed else SKIPPED if any(r.skipped for r in reports) else PASSED
        if any(names.get(name) is not thing for names, name, thing in self.machinery):
            outcome = TAMPERED
        error = vars(self.child.describe(self.raised)) if failed and self.raised else None
        self.child.answers.append([outcome, error])

    def pytest_runtest_makereport(self, call: Any, item: Any) -> None:
        # unittest's failures are kept on the item, and are not raised.
        for info in [*(getattr(item, "_excinfo", None) or ()), call.excinfo]:
            self.raised = self.raised or (info and info.value)


def _holds_code(item: Any) -> bool:
    """Whether a test has a function or class among its parameters, or kept in its own class."""
    held = [*getattr(getattr(item, "callspec", None), "params", {}).values()]
    held += [value for name, value in vars(item.cls or object).items() if name[0] != "_"]
    return any(
        callable(each) and getattr(each, "__module__", "") != item.module.__name__ for each in held
    )


def _machinery() -> Machinery:
    """Every function and class that deciding a test relies on, with its namespace and name."""
    owners: list[Any] = [builtins, unittest, unittest.TestCase]
    for name, module in list(sys.modules.items()):
        if name in ("pytest", "_pytest.runner", "_pytest.reports", "_pytest.unittest"):
            owners += [module, *(v for v in vars(module).values() if isinstance(v, type))]
    return [
        (names, name, thing)
        for names in map(vars, owners)
        for name, thing in names.items()
        if callable(thing) and name not in OFTEN_PATCHED
    ]
