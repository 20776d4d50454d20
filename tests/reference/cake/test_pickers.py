"""The 31 sample pickers through the real command. SEEDS=10 in the environment tries ten seeds."""

import json
import os
import subprocess
import sys

import pytest
from conftest import ROOT, SAMPLES

from reference.cake.public import rules
from reference.cake.solver import solve

EXPECTED = json.loads((SAMPLES / "pickers" / "expected.json").read_text())
CAUSES = {
    "untouched-greedy": ("greedy", 0),
    "ends-swapped": ("ends-swapped", 3),
    "assumes-greedy-opponent": ("assumes-greedy-opponent", 2),
    "min-for-max": ("min-for-max", 3),
    "lookahead-2": ("short-lookahead", 1),
    "lookahead-8": ("short-lookahead", 1),
    "stale-row-memo": ("stale-state", 3),
    "returns-size": ("returns-size", 3),
    "negative-index": ("index-not-wrapped", 3),
    "crash-on-last-piece": ("last-piece", 3),
    "wrapped-gap-slice": ("gap-wraps", 3),
    "longest-arcs-unsolved": ("first-move", 3),
    "big-gap-shortcut": ("grabs-thick-end", 3),
    "table-off-by-one": ("loop-stops-short", 3),
    "parity-trick": (None, None),  # where greedy misleads it does no better than guessing
    "syntax-error": ("syntax-error", None),
    "plain-recursion": ("no-memo", 4),
    "memo-never-read": ("memo-never-hits", 4),
}
# The real game's loop, with no marker in it.
REPLAY = """
import json, sys, cake, cake_picker
case, moves = json.loads(sys.argv[1])
live = cake.Cake(case)
picker = cake_picker.CakePicker(live)
for ply, move in enumerate(moves):
    assert ply % 2 == 0 or picker.pick() == move
    live.take_piece(move)
"""


@pytest.fixture(scope="module", params=range(int(os.environ.get("SEEDS", 1))))
def marked(request, marked_pickers):
    return marked_pickers(request.param).results


def test_verdicts_and_growth(marked):
    assert marked.keys() == EXPECTED.keys()
    for id, expected in EXPECTED.items():
        verdicts = expected["verdict"]
        assert marked[id]["verdict"] in ([verdicts] if isinstance(verdicts, str) else verdicts), id
        assert marked[id]["growth"] == expected["growth"], id


def test_marks(marked):
    for id, result in marked.items():
        mark = result["parts"]["b"]["mark"]
        if id in CAUSES:
            assert (result["diagnosis"], mark) == CAUSES[id]
        elif result["verdict"] == "optimal":
            assert (mark, result["diagnosis"]) == (6, None)
            assert result["moves_judged"] >= 4000
        else:
            assert (id, result["diagnosis"]) == ("endgame-only", "long-rows")
            assert 0 <= result["parts"]["b"]["suggested"] <= 1
        assert result["total"] is None


def test_failures_are_small_and_real(marked):
    failures = {id: r["failure"] for id, r in marked.items() if r["verdict"] == "suboptimal"}
    assert len(failures["untouched-greedy"]["case"]) == 6
    assert len(failures["endgame-only"]["case"]) == 14
    for id, failure in failures.items():
        case, moves = tuple(failure["case"]), failure["moves"]
        assert len(case) <= 24 and set(case) <= set(range(5, 10)), id
        arc = rules.start(case)
        for move in moves[:-1]:
            arc = rules.after(case, arc, move)
        worths = {move: solve(case)(arc, move) for move in rules.moves(case, arc)}
        assert worths[moves[-1]] < max(worths.values()), id
        subprocess.run(
            [sys.executable, "-Bc", REPLAY, json.dumps([case, moves])],
            cwd=SAMPLES / "pickers" / id,
            env={"PYTHONPATH": str(ROOT / "reference/cake/public/starter")},
            check=True,
        )


def test_the_adversary_beats_only_faulty_pickers(marked):
    right, greedy = marked["bottom-up"]["adversary"], marked["untouched-greedy"]["adversary"]
    assert right["total"] == right["guaranteed"]
    assert greedy["total"] < greedy["guaranteed"]
    assert greedy["total"] == sum(greedy["case"][move] for move in greedy["moves"][1::2])
