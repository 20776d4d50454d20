"""A cause, and the credit that comes with it, is given only where the moves bear it out."""

from itertools import islice
from random import Random

import pytest
from conftest import mark_class

from reference.cake import traps
from reference.cake.mistakes import Search

FRAME = """
import random, time
from functools import cache
{helper}
class CakePicker:
    def __init__(self, cake):
        self.cake = cake
    def pick(self):
        c = self.cake
        first, last = c.taken_max, c.prev(c.taken_min)
        row = tuple(c.pieces * 2)[first : first + (last - first) % len(c.pieces) + 1]
        thicker = first if row[0] > row[-1] else last
        {body}
"""
TABLE = """
def takes_first(row):
    leads = [0] * (len(row) + 1)
    for count in range(len(row) - 1):
        leads = [max(a - y, b - x) for a, b, x, y in zip(row, row[count:], leads, leads[1:])]
    return row[0] - leads[1] >= row[-1] - leads[0]
"""
# These work out the total of whoever is to move, and pick() leaves the other player the least.
TWO_MOVES = """
@cache
def total(r):
    if len(r) <= 2:
        return max(r, default=0)
    return {own}(r[0] + {after_left}, r[-1] + {after_right})
"""
ONE_MOVE = """
@cache
def total(r):
    return sum(r) - {}(total(r[1:]), total(r[:-1])) if r else 0
"""


def sound(body):
    return FRAME.format(
        helper=TABLE, body=f"best = first if takes_first(row) else last\n        {body}"
    )


def plain(body):
    return FRAME.format(helper="", body=body)


def by_total(helper):
    body = "return first if total(row[1:]) <= total(row[:-1]) else last"
    return FRAME.format(helper=helper, body=body)


def two_moves(own, reply):
    left, right = (
        f"{reply}(total(r[2:]), total(r[1:-1]))",
        f"{reply}(total(r[1:-1]), total(r[:-2]))",
    )
    return by_total(TWO_MOVES.format(own=own, after_left=left, after_right=right))


GREEDY_REPLY = TWO_MOVES.format(
    own="max",
    after_left="total(r[2:] if r[1] >= r[-1] else r[1:-1])",
    after_right="total(r[1:-1] if r[0] >= r[-2] else r[:-2])",
)
# The picker, and then its cause and the mark that it is given or suggested.
CASES = {
    "sound-if-the-gap-wraps": (
        sound("assert c.taken_min > c.taken_max; return best"),
        "row-wraps",
        3,
    ),
    "wrong-at-the-last-index": (
        sound("return best if c.taken_min else first"),
        "extra-condition",
        3,
    ),
    "cut-off-at-16": (sound("return thicker if len(row) > 16 else best"), "long-rows", 3),
    "cut-off-at-29": (sound("return first if len(row) > 29 else best"), "long-rows", 3),
    "last-as-minus-one": (sound("return 0 if best == first else -1"), "returns-row-position", 3),
    "blunders-by-chance": (
        sound("return thicker if len(row) < 31 and random.random() < 0.03 else best"),
        "extra-condition",
        3,
    ),
    "slips-too-seldom-to-name": (
        sound("return first + last - best if len(row) == 31 and first < 3 else best"),
        "extra-condition",
        3,
    ),
    "waits-by-the-clock": (
        sound(
            "end = time.time() + 0.5\n        while time.time() < end: time.sleep(0.1)\n"
            "        return best"
        ),
        None,
        6,
    ),
    "greedy-reply-in-a-helper": (by_total(GREEDY_REPLY), "assumes-greedy-opponent", 2),
    # These two make the same moves for opposite reasons.
    "helpful-reply-in-a-helper": (two_moves("max", "max"), "assumes-helpful-opponent", 2),
    "min-in-a-helper": (two_moves("min", "min"), "min-for-max", 3),
    # It plays as a lead with min for max does, and has no min.
    "leaves-the-other-player-most": (by_total(ONE_MOVE.format("max")), "opposite-name", 3),
    "greedy-by-one-slip": (
        sound("return best").replace("leads = [max", "lead = [max"),
        "wrong-variable",
        3,
    ),
    "greedy-at-the-very-end": (plain("assert len(row) > 1; return thicker"), "greedy", 0),
    "greedy-on-a-tie": (plain("return first if row[0] >= row[-1] else last"), "greedy", 0),
    "greedy-with-a-twist": (plain("return last if len(row) == 31 else thicker"), None, None),
    "seldom-asked": (plain("assert first == 0 and len(row) > 27; return thicker"), None, None),
    "guesses": (plain("return random.choice([first, last])"), None, None),
    "always-left": (plain("return first"), None, None),
    "returns-a-list": (plain("return [first]"), None, None),
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("causes")


@pytest.fixture(scope="module")
def marked(home):
    (home / "config.yaml").write_text("moves: 1000\nseed: 1")
    return mark_class(home, {id: case[0] for id, case in CASES.items()})


@pytest.mark.parametrize("id", CASES)
def test_cause_and_mark(marked, id):
    assert (marked[id]["diagnosis"], marked[id]["parts"]["b"]["suggested"]) == CASES[id][1:]


@pytest.mark.parametrize("id", ["cut-off-at-16", "blunders-by-chance"])
def test_a_shortcut_is_deleted_and_not_switched_off(marked, id):
    assert "+        return best\n" in marked[id]["mend"]["diff"]


@pytest.mark.parametrize(
    ("id", "said"),
    [
        ("cut-off-at-16", "with 17 or more pieces left"),
        ("cut-off-at-29", "with 31 or more pieces left"),
        ("greedy-on-a-tie", "Whenever one end was thicker"),
    ],
)
def test_the_page_says_what_was_seen(marked, home, id, said):
    assert said in (home / "reports" / "students" / f"{id}.html").read_text()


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
