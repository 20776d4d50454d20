"""The checks of check.py, one test each."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

import pytest


@cache
def results() -> Any:
    command = [sys.executable, str(Path(__file__).parents[1] / "check.py"), "--json"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if not done.stdout:
        pytest.fail(done.stderr.decode(errors="replace"), pytrace=False)
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize(
    "check", results()["checks"], ids=lambda check: f"({check['part']}) {check['name']}"
)
def test_code(check: dict[str, Any]) -> None:
    if check["passed"] is None:
        pytest.skip("it could not be checked")
    if not check["passed"]:
        pytest.fail(
            "\n".join([check["detail"], *results()["parts"][check["part"]]["explanation"]]),
            pytrace=False,
        )
