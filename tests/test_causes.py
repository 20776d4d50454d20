"""A cause, and the credit that comes with it, is given only where the moves bear it out."""

from itertools import islice
from random import Random

import pytest
from conftest import mark_class

from reference.cake import traps
from reference.cake.mistakes import Search

FRAME = """
import random, time

def takes_first(row):
    leads = [0] * (len(row) + 1)
    for count in range(len(row) - 1):
        leads = [max(a - y, b - x) for a, b, x, y in zip(row, row[count:], leads, leads[1:])]
    return row[0] - leads[1] >= row[-1] - leads[0]

class CakePicker:
    def __init__(self, cake):
        self.cake = cake
    def pick(self):
        c = self.cake
        first, last = c.taken_max, c.prev(c.taken_min)
        row = (c.pieces * 2)[first : first + (last - first) % len(c.pieces) + 1]
        best = first if takes_first(row) else last
        thicker = first if row[0] > row[-1] else last
        {body}
"""
ONLY_IF_THE_GAP_WRAPS = "assert c.taken_min > c.taken_max; "
# The body of pick(), and then its cause and mark.
CASES = {
    "sound-if-the-gap-wraps": (ONLY_IF_THE_GAP_WRAPS + "return best", "row-wraps", 3),
    "greedy-at-the-very-end": ("assert len(row) > 1; return thicker", "greedy", 0),
    "greedy-with-a-twist": ("return last if len(row) == 31 else thicker", None, 0.5),
    "last-as-minus-one": ("return 0 if best == first else -1", "returns-row-position", 3),
    "blunders-by-chance": (
        "return thicker if len(row) < 31 and random.random() < 0.03 else best",
        None,
        3,
    ),
    "slips-too-seldom-to-name": (
        "return first + last - best if len(row) == 31 and first < 3 else best",
        None,
        3,
    ),
    "stopped-by-one-slip": ("assert first % 8 == 0; return best", None, None),
    "waits-by-the-clock": (
        "end = time.time() + 0.5\n        while time.time() < end: time.sleep(0.1)\n"
        "        return best",
        None,
        6,
    ),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    home = tmp_path_factory.mktemp("causes")
    (home / "config.yaml").write_text("moves: 1000\nseed: 1")
    bodies = {id: case[0] for id, case in CASES.items()}
    bodies["greedy-and-seldom-asked"] = "assert first == 0 and len(row) > 27; return thicker"
    return mark_class(home, {id: FRAME.format(body=body) for id, body in bodies.items()})


@pytest.mark.parametrize("id", CASES)
def test_cause_and_mark(marked, id):
    assert (marked[id]["diagnosis"], marked[id]["parts"]["b"]["mark"]) == CASES[id][1:]


def test_a_slip_that_hides_a_poor_method_earns_nothing_by_itself(marked):
    assert not marked["greedy-and-seldom-asked"]["parts"]["b"]["mark"]


@pytest.mark.parametrize("margin", [True, False])
@pytest.mark.parametrize("takes_first_on_a_tie", [True, False])
def test_the_first_games_catch_a_search_that_stops_at_any_depth(margin, takes_first_on_a_tie):
    setups = [setup for setup in islice(traps.cases(Random(1), 32), 16) if setup.script]
    rows = [(s.case * 2)[s.script[0] + 1 :][:31] for s in reversed(setups)]

    def misleads(row, depth):
        short = Search(depth=depth, counts=(1, -margin))
        (a, b), (x, y) = Search().scores(row), short.scores(row)
        return a != b and (a > b) != (x > y or (x == y and takes_first_on_a_tie))

    assert [d for d in range(1, 31) if not any(misleads(row, d) for row in rows)] == []
