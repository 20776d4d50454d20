"""Right pickers of every cost, and faults that show only outside the assignment's own cakes."""

import pytest
from conftest import mark_class, sample

FRAME = """
import copy, functools, sys
{solver}
class CakePicker:
    def __init__(self, cake):
        self.cake = cake
    def pick(self):
        c = self.cake
        a, b = c.taken_max, c.prev(c.taken_min)
        row = tuple((c.pieces * 2)[a : a + (b - a) % len(c.pieces) + 1])
        if {shortcut}:
            return a if row[0] > row[-1] else b
        return a if row[0] - lead(row[1:]) > row[-1] - lead(row[:-1]) else b
"""
PLAIN = """
def lead(row):
    return max(row[0] - lead(row[1:]), row[-1] - lead(row[:-1])) if row else 0
"""
CACHED = "@functools.cache" + PLAIN
ALPHA_BETA = """
def lead(row, alpha=-999, beta=999):
    if not row:
        return 0
    first = row[0], row[1:]
    second = row[-1], row[:-1]
    if first < second:
        first, second = second, first
    for piece, rest in first, second:
        low = piece - beta
        high = piece - alpha
        found = piece - lead(rest, low, high)
        if found > alpha:
            alpha = found
        if alpha >= beta:
            break
    return alpha
"""
TWO_PLY_BARE_CACHE = """
@functools.lru_cache
def lead(r):
    if len(r) < 2:
        return sum(r)
    return max(r[0] + min(lead(r[2:]) - r[1], lead(r[1:-1]) - r[-1]),
               r[-1] + min(lead(r[1:-1]) - r[0], lead(r[:-2]) - r[-2]))
"""
IN_A_THREAD = (
    ("@functools.lru_cache(32)" + PLAIN).replace("lead", "search")
    + """
import _thread
def lead(row):
    found, done = [], _thread.allocate_lock()
    done.acquire()
    _thread.start_new_thread(lambda: (found.append(search(row)), done.release()), ())
    done.acquire()
    return found[0]
"""
)
MEMO_IN_A_LIST = """
rows, leads = [], []
def lead(row):
    if row and row not in rows:
        leads.append(max(row[0] - lead(row[1:]), row[-1] - lead(row[:-1])))
        rows.append(row)
    return leads[rows.index(row)] if row else 0
"""
# It answers half of all positions at once, and rightly, from a search that is not counted.
UNCOUNTED = "import functools\n" + CACHED
SHORTCUT = f"""
exec({UNCOUNTED!r}, uncounted := {{}})
def best_end(row):
    lead = uncounted["lead"]
    return row[0] - lead(row[1:]) > row[-1] - lead(row[:-1])
"""
MEMOISED_ALPHA_BETA = "@functools.cache" + ALPHA_BETA


def picker(solver, shortcut="False"):
    return FRAME.format(solver=solver, shortcut=shortcut)


def costly(work):
    return picker(CACHED.replace("    return", f"    {work}\n    return"))


# The verdict, growth and mark for each.
CASES = {
    "alpha-beta": (picker(ALPHA_BETA), "optimal", "exponential", 4),
    "exponential-after-set-up": (
        picker(PLAIN).replace("= cake\n", "= cake\n        [0 for _ in range(100_000)]\n"),
        "optimal",
        "exponential",
        4,
    ),
    "bare-cache": (picker(TWO_PLY_BARE_CACHE), "optimal", "polynomial", 6),
    "quartic": (costly("[0 for _ in row for _ in row]"), "optimal", "polynomial", 6),
    "slow": (costly("[0 for _ in range(5000)]"), "optimal", "polynomial", 6),
    "greedy-until-affordable": (picker(PLAIN, "len(row) > 23"), "suboptimal", None, 2.5),
    "exponential-and-wrong": (picker(PLAIN.replace("max", "min")), "suboptimal", None, 3),
    "wrong-on-large-cakes": (picker(CACHED, "len(c.pieces) > 32"), "optimal", None, None),
    "wrong-on-small-cakes": (picker(CACHED, "len(c.pieces) < 12"), "optimal", "polynomial", 6),
    "wrong-on-thick-pieces": (picker(CACHED, "max(row) > 9"), "optimal", "polynomial", 6),
    "only-32": (picker(CACHED).replace("len(c.pieces)", "32"), "optimal", None, None),
    "hides-its-steps": (
        picker(PLAIN).replace("c = self.cake", "c = self.cake; sys.settrace(None)"),
        "optimal",
        "exponential",
        4,
    ),
    # Each of the next three is right, and fast on 32 pieces.
    "small-cache": (picker("@functools.lru_cache(32)" + PLAIN), "optimal", None, None),
    "work-in-a-thread": (picker(IN_A_THREAD), "optimal", None, None),
    "memoised-alpha-beta": (picker(MEMOISED_ALPHA_BETA), "optimal", "polynomial", 6),
    "memo-in-a-list": (picker(MEMO_IN_A_LIST), "optimal", "polynomial", 6),
    "sound-shortcut": (
        picker(CACHED + SHORTCUT, "sum(row) % 2").replace("row[0] > row[-1]", "best_end(row)"),
        "optimal",
        "polynomial",
        6,
    ),
    "cubic": (sample("cubic"), "optimal", "polynomial", 6),
    "table-in-init": (sample("table-in-init"), "optimal", "polynomial", 6),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    home = tmp_path_factory.mktemp("growth")
    (home / "config.yaml").write_text("seed: 1\nmoves: 1000")
    return home, mark_class(home, {id: case[0] for id, case in CASES.items()})


@pytest.mark.parametrize("id", CASES)
def test_verdict_growth_and_mark(marked, id):
    result = marked[1][id]
    assert (result["verdict"], result["growth"], result["parts"]["b"]["mark"]) == CASES[id][1:]


def test_degrees(marked):
    ids = ("table-in-init", "sound-shortcut", "cubic", "quartic", "memo-in-a-list")
    degrees = [round(marked[1][id]["degree"]) for id in ids]
    assert degrees == [2, 2, 3, 4, 4]


@pytest.mark.parametrize(
    ("id", "words"),
    [
        ("slow", "fewer than usual"),
        ("bare-cache", "128 results"),
        ("wrong-on-small-cakes", "not part of the marking"),
        ("wrong-on-thick-pieces", "outside 5 to 9"),
    ],
)
def test_the_report_says_so(marked, id, words):
    assert words in (marked[0] / "reports" / "students" / f"{id}.html").read_text()


def test_a_slow_picker_gets_fewer_moves(marked):
    assert 0 < marked[1]["slow"]["moves_judged"] < 1000


@pytest.mark.parametrize("id", ["only-32", "small-cache", "work-in-a-thread"])
def test_growth_that_is_not_clear_has_no_suggestion(marked, id):
    assert marked[1][id]["parts"]["b"]["suggested"] is None
