"""Where a game's starter is a player with a bug, code that keeps the bug earns nothing."""

from conftest import mark_class, write_files

MODEL = "def take(left):\n    return left % 4 or 1\n"
STARTER = "def take(left):\n    return min(left % 4, 2) or 1\n"
WEEK = {
    "assignment.py": """
        from harness import Assignment, CodePart, Game, Rules, Seat

        RULES = Rules(int, lambda case, left: [1, 2, 3][:left], lambda case, left, n: left - n,
                      outcome=lambda case, left: 1, seat=lambda student, case: Seat(student.take))
        GAME = Game("nim.py", RULES, [*range(5, 30)])
        ASSIGNMENT = Assignment("week", "Week", [CodePart("a", "", GAME, 4)])
    """,
    "nim.py": MODEL,
    "public/starter/nim.py": STARTER,
}
HAND_INS = {
    "retyped": "def take(n):\n    return [1, 1, 2, 2][n % 4]\n",
    "other-bug": "def take(left):\n    return 1 if left == 6 else left % 4 or 1\n",
}


def test_it_waits_and_another_bug_is_credited(tmp_path):
    write_files(tmp_path / "week", WEEK)
    (tmp_path / "config.yaml").write_text("moves: 1000\nassignment: week\n")
    found = mark_class(tmp_path, HAND_INS, entry="nim.py")
    retyped, other = (found[id]["parts"]["a"] for id in HAND_INS)
    assert (retyped["mark"], retyped["suggested"], retyped["mend"]) == (None, None, None)
    assert "wherever the starter does" in retyped["reason"]
    assert other["mark"] > 0
