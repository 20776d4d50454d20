"""The search for a mend gives up on code that is too slow to try."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from harness.judge.mends.runner import SandboxRunner
from harness.model.runs import Case
from harness.sandbox.session import Exhausted


@pytest.mark.parametrize(("steps", "how"), [(200_000, "trace"), (2_000_000, "run")])
def test_cases_that_would_cost_too_much_are_not_started(steps, how):
    task = Mock(**{"run.side_effect": AssertionError("a case was started")})
    source = SimpleNamespace(part=SimpleNamespace(task=task))
    runner = SandboxRunner(source, "f.py", SimpleNamespace(cap=10**7), None, [])
    runner.session, runner.needed = Mock(), {1: steps}
    with pytest.raises(Exhausted):
        getattr(runner, how)("", [Case((n,), n, 1, n) for n in range(24)])
