"""Cases that come from a Hypothesis strategy."""

import os
import subprocess
import sys

from conftest import write_files


def test_a_strategy_gives_the_same_cases_whatever_else_is_loaded(tmp_path):
    write_files(tmp_path, {"other.py": f"NUMBERS = {[*range(5000, 5200)]}"})
    script = (
        "import random, sys; from hypothesis import strategies as st\n"
        "from harness.tasks.sources import examples\n"
        "if sys.argv[1] == '2': import other; st.integers().example()\n"
        "print(examples(st.tuples(st.integers(), st.text()), random.Random(1), 200))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, n], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second
