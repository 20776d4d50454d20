"""In the student's process: runs the chosen tests under real pytest, one reply for each."""

import builtins
import importlib
import os
import sys
import unittest
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from harness.model.faults import Foul
from harness.model.task import Child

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


def run_tests(child: Child, file: str, orders: Sequence[Sequence[Any]]) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    import pytest
    from _pytest.logging import _FileHandler

    # pytest logs to the null device, which not every sandbox lets it open. Ours is already open.
    _FileHandler._open = lambda self: open(1, "w", closefd=False)  # type: ignore  # noqa: SIM115
    plugin = _Plugin(child, orders, pytest)
    fixtures = ModuleType("marker_fixtures")  # the real capfd needs a file to write to
    vars(fixtures)["capfd"] = pytest.fixture(name="capfd")(lambda capsys: capsys)
    for name in (file, FIXTURES):
        sys.modules.pop(name.removesuffix(".py"), None)
    unittest.main = lambda *_, **__: None  # type: ignore[assignment]  # a file may end with it
    places = [f"--rootdir={child.stage}", f"--confcutdir={child.stage}"]
    with child.quietly():
        pytest.main([*OPTIONS, *places, os.path.join(child.stage, file)], [plugin, fixtures])
    for seed, _ in orders[plugin.done :] if not plugin.stopped else ():
        child.attempt(seed, _fail, plugin.problem or "pytest could not run the tests.")


def _fail(message: str) -> None:
    raise Foul(message)


class _Plugin:
    """Takes the place of pytest's own loop over the tests."""

    def __init__(self, child: Child, orders: Sequence[Sequence[Any]], pytest: Any) -> None:
        self.child, self.orders, self.pytest = child, orders, pytest
        self.done, self.stopped, self.problem = 0, False, ""
        self.raised: BaseException | None = None
        self.logged: list[Any] = []  # subtests report only in this way
        self.items: dict[str | None, Any] | None = None  # by name, once they are collected

    def pytest_collection(self, session: Any) -> bool:
        """Put off until the first case, so that importing the student's code is counted."""
        return True

    def pytest_exception_interact(self, call: Any) -> None:
        self.raised = self.raised or call.excinfo.value

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.logged.append(report)

    def pytest_runtestloop(self, session: Any) -> bool:
        self.session, self.before = session, _machinery()
        for number, (seed, name) in enumerate(self.orders):
            following = [order[1] for order in self.orders[number + 1 : number + 2]]
            self.done += 1
            if not self.child.attempt(seed, self._run, name, *following):
                self.stopped = True
                break
        return True

    def _run(self, name: str, following: str | None = None) -> None:
        from _pytest.runner import runtestprotocol

        if self.items is None:
            self.child.load()
            if os.path.exists(os.path.join(self.child.stage, FIXTURES)):
                plugins = self.session.config.pluginmanager
                plugins.rewrite_hook.mark_rewrite("conftest")
                plugins.register(importlib.import_module("conftest"))
            self.items = {
                item.nodeid.partition("::")[2]: item for item in self.session.perform_collect()
            }
            self.broken = self.raised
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
        now = _machinery()
        if any(now.get(place) is not thing for place, thing in self.before.items()):
            outcome = TAMPERED
        error = vars(self.child.describe(self.raised)) if failed and self.raised else None
        self.child.answers.append([outcome, error])

    def pytest_runtest_makereport(self, call: Any, item: Any) -> None:
        # unittest's failures are kept on the item, and are not raised.
        for info in [*(getattr(item, "_excinfo", None) or ()), call.excinfo]:
            self.raised = self.raised or (info and info.value)


def _machinery() -> dict[tuple[int, str], object]:
    """Every function and class that deciding a test relies on, by where it is found."""
    owners: list[Any] = [builtins, unittest, unittest.TestCase]
    for name, module in list(sys.modules.items()):
        if name in ("pytest", "_pytest.runner", "_pytest.reports", "_pytest.unittest"):
            owners += [module, *(v for v in vars(module).values() if isinstance(v, type))]
    return {
        (id(owner), name): thing
        for owner in owners
        for name, thing in vars(owner).items()
        if callable(thing) and name not in OFTEN_PATCHED
    }
