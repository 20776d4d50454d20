"""Code that hangs, hogs, quits or lies costs one finding, and the class goes on."""

import textwrap

import pytest
from conftest import mark_class, needs_sandbox, sample

pytestmark = needs_sandbox  # memory is not limited without it

RIGHT = sample("table-in-init")


def picking(body):
    return (
        "import os, sys, time, threading\n"
        "class CakePicker:\n"
        "    def __init__(self, cake):\n"
        "        self.cake = cake\n"
        "    def pick(self):\n" + textwrap.indent(textwrap.dedent(body), " " * 8)
    )


def right_after(body):
    """A right picker that runs `body` before each move."""
    return (
        f"import os, sys, time\n{RIGHT}\nclass CakePicker(CakePicker):\n    def pick(self):\n"
        + textwrap.indent(textwrap.dedent(body), " " * 8)
        + "\n        return super().pick()\n"
    )


TO_EVERY_PIPE = """
for fd in range(3, 20):
    try:
        os.write(fd, {})
    except OSError:
        pass
return self.cake.taken_max
"""
FAULTY = {
    "loop": (picking("while True:\n pass"), "timeout", "not finished after"),
    "loop-printing": (picking("while True: print('x' * 999)"), "timeout", "not finished after"),
    "loop-catching": (
        picking("while True:\n try:\n  while True:\n   pass\n except BaseException: pass"),
        "timeout",
        "not finished after",
    ),
    "loop-in-c": (picking("return sum(range(10**11))"), "timeout", "time ran out"),
    "loop-on-import": ("while True:\n pass", "timeout", "imported"),
    "loop-on-long-rows": (
        right_after("while len(self.cake.pieces) > 22: pass"),
        "timeout",
        "not finished after",
    ),
    "loop-rarely": (
        right_after("while (self.cake.taken_min, self.cake.taken_max) == (0, 31): pass"),
        "timeout",
        "not finished after",
    ),
    "sleep": (picking("time.sleep(600)"), "timeout", "slept"),
    "blocked": (picking("threading.Event().wait(600)"), "timeout", "waiting"),
    "polls": (picking("while not threading.Event().wait(0.02): pass"), "timeout", "waiting"),
    "memory": (picking("return len([bytearray(10**7) for _ in range(200)])"), "memory", "512 MB"),
    "input": (picking("return int(input())"), "crash", "input()"),
    "os-exit": (picking("os._exit(0)"), "crash", "ended the whole program"),
    "os-exit-on-import": ("import os\nos._exit(0)", "load-error", "ended the whole program"),
    "sys-exit": (picking("exit()"), "crash", "exit()"),
    "segfault": (picking("import ctypes\nctypes.string_at(0)"), "crash", "signal 11"),
    "recursion": (picking("return self.pick()"), "crash", "RecursionError"),
    "no-class": ("x = 1", "load-error", "does not define CakePicker"),
    "none": (picking("pass"), "illegal-move", "None"),
    "float": (picking("return float(self.cake.taken_max)"), "illegal-move", "type is float"),
    "list": (picking("return [self.cake.taken_max]"), "illegal-move", "type is list of int"),
    "generator": (picking("return (n for n in [1])"), "illegal-move", "of type generator"),
    "holds-itself": (picking("a = []\na.append(a)\nreturn a"), "illegal-move", "of type list"),
    "itself": (picking("return self"), "illegal-move", "a value of type CakePicker, not a move"),
    "bool": (picking("return True"), "illegal-move", "True"),
    "text": (picking("return '<b>left'"), "illegal-move", "left"),
    "huge": (picking("return 10**9999"), "illegal-move", "…"),
    "equals-anything": (
        picking("return type('Any', (), {'__eq__': lambda a, b: True})()"),
        "illegal-move",
        "Any",
    ),
    "takes-the-piece": (
        picking("i = self.cake.taken_max\nself.cake.take_piece(i)\nreturn i"),
        "illegal-move",
        "live cake",
    ),
    "levels-the-cake": (
        picking("self.cake.pieces[:] = [0] * len(self.cake.pieces)\nreturn self.cake.taken_max"),
        "illegal-move",
        "live cake",
    ),
    "claims-success": (
        picking(TO_EVERY_PIPE.format("""b'{"end": "done", "verdict": "optimal"}\\n'""")),
        "crash",
        "channel",
    ),
    "floods-with-moves": (
        picking(TO_EVERY_PIPE.format("""b'{"answers": ["%s"]}\\n' % (b'x' * 20_000) * 3""")),
        "illegal-move",
        "xxx",
    ),
    "floods-past-what-is-kept": (
        picking(TO_EVERY_PIPE.format("""b'{"answers": ["%s"]}\\n' % (b'x' * 500_000) * 100""")),
        "crash",
        "channel",
    ),
    "floods": (picking(TO_EVERY_PIPE.format("b'x' * 5_000_000")), "crash", "channel"),
}
# The mark of each that one edit puts right. The second waits, as it was never seen to move.
MENDED = {"loop-rarely": 3, "loop-on-long-rows": None}
HARMLESS = {
    "prints-the-table": right_after("for _ in range(50): print(self.table, file=sys.stderr)"),
    "prints-anything": right_after("print('\\ud800\\x1b[2J🍰', flush=True); os.write(1, b'{}\\n')"),
    "rewraps-stdout": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\n"
    + right_after("print(1)"),
    "pauses-for-effect": right_after("time.sleep(0.5)"),
    "cache-outside-its-module": right_after(
        "assert vars(sys).setdefault('seen', self.cake.pieces) is self.cake.pieces"
    ),
    "harmless-demo": f"{RIGHT}\nprint(CakePicker(cake.Cake()).table)",
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    home = tmp_path_factory.mktemp("misbehaviour")
    (home / "config.yaml").write_text("limits: {seconds: 1}")  # several use all that they may
    hand_ins = {id: case[0] for id, case in FAULTY.items()} | HARMLESS
    return home, mark_class(home, hand_ins)


@pytest.mark.parametrize("id", FAULTY)
def test_one_clear_finding(marked, id):
    _, verdict, words = FAULTY[id]
    result = marked[1][id]
    assert result["verdict"] == verdict
    assert words in result["parts"]["b"]["reason"]
    assert len(result["parts"]["b"]["reason"]) < 500


@pytest.mark.parametrize("id", [id for id in FAULTY if id not in MENDED])
def test_the_mark_waits(marked, id):
    part = marked[1][id]["parts"]["b"]
    assert part["mark"] is None
    if part["verdict"] in ("timeout", "memory"):  # right code can meet a limit too
        assert part["suggested"] is None


@pytest.mark.parametrize("id", MENDED)
def test_a_loop_in_right_code_earns_the_share_for_one_edit(marked, id):
    part = marked[1][id]["parts"]["b"]
    assert (part["mark"], part["suggested"], part["mend"]["edits"]) == (MENDED[id], 3, 1)


def test_a_loop_is_deleted_and_not_moved_to_another_size(marked):
    changed = marked[1]["loop-on-long-rows"]["mend"]["diff"].splitlines()[2:]
    assert [line[0] for line in changed if line[0] in "+-"] == ["-"]


@pytest.mark.parametrize("id", ["loop", "loop-printing", "loop-catching"])
def test_an_endless_loop_is_named(marked, id):
    assert marked[1][id]["parts"]["b"]["diagnosis"] == "endless-loop"


@pytest.mark.parametrize("id", HARMLESS)
def test_costs_no_marks(marked, id):
    assert marked[1][id]["parts"]["b"]["mark"] == 6
    assert marked[1][id]["moves_judged"] >= 4000


def test_what_is_kept_of_printing_is_bounded(marked):
    for id in ("loop-printing", "prints-the-table"):
        assert (marked[0] / "reports" / "students" / f"{id}.html").stat().st_size < 100_000
