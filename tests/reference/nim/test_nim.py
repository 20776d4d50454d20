"""Marking Nim: the demonstration class, and players with other habits."""

from functools import cache
from random import Random

import pytest
from conftest import ROOT, mark_class, run_grade

from reference.nim.assignment import GAME, cases
from reference.nim.nim_player import pick

EXAMPLES = {
    path.parent.name: path.read_text() for path in ROOT.glob("docs/examples/nim/*/nim_player.py")
}
MORE = {
    "deep": EXAMPLES["memoised"].replace(
        "not can_win(tokens - take)",
        "not any(any(any(can_win(n) for n in [tokens - take]) for _ in 'x') for _ in 'x')",
    ),
    "rare": "def pick(n): return 2 if n == 157 else n % 4 or 1",
    "short-table": "def pick(n): return [0, 1, 2, 3, 1, 1, 2, 3, 1, 1, 2, 3, 1][n]",
    "leaves": "def pick(n): return n - (n % 4 or 1)",
    "greedy": "def pick(n): return min(3, n)",
    "endgame": "def pick(n): return n if n <= 3 else 1",
    "overdraws": "def pick(n): return 3 if n == 2 else n % 4 or 1",
    "hangs": "def pick(n):\n    while n % 4 == 0:\n        pass\n    return n % 4",
    "takes-all": "def pick(n): return n",
    "guesses-any-number": "import random\ndef pick(n): return random.randint(1, n)",
    "guesses-blindly": "import random\ndef pick(n): return random.randint(1, 3)",
    "returns-a-list": "def pick(n): return [1, 2, 3]",
    "misere-or-guess": "from random import randint\n"
    "def pick(n): return (n - 1) % 4 or randint(1, min(3, n))",
    "misere-search": """
        import functools, random
        @functools.cache
        def wins(n):
            return n == 0 or any(not wins(n - k) for k in range(1, min(3, n) + 1))
        def pick(n):
            legal = range(1, min(3, n) + 1)
            return random.choice([k for k in legal if not wins(n - k)] or legal)
    """,
    "threes-or-guess": "import random\ndef pick(n): return n % 3 or random.randint(1, 3)",
    "slow-slip": EXAMPLES["plain-minimax"].replace(
        "    legal =", "    tokens -= tokens == 6\n    legal ="
    ),
}
# The verdict, growth if it passes, cause, mark and smallest failing pile.
EXPECTED = {
    "remainder": ("optimal", "polynomial", None, 6, None),
    "table": ("optimal", "polynomial", None, 6, None),
    "memoised": ("optimal", "polynomial", None, 6, None),
    "deep": ("optimal", "polynomial", None, 6, None),
    "plain-minimax": ("optimal", "exponential", "no-memo", 4, None),
    "one-slip": ("suboptimal", None, "off-by-one", 3, 7),
    "rare": ("suboptimal", None, "extra-condition", 3, 157),
    "twelve-only": ("suboptimal", None, "small-piles-only", 2, 14),
    "short-table": ("crash", None, "small-piles-only", 2, 13),
    "endgame": ("suboptimal", None, "endgame-only", 1, 6),
    "last-token-loses": ("suboptimal", None, "avoids-last-token", 3, 2),
    "multiples-of-three": ("suboptimal", None, "wrong-cycle", 3, 5),
    "guesses": ("suboptimal", None, "random", 0, 2),
    "greedy": ("suboptimal", None, "fixed-move", 0, 5),
    "passes-when-lost": ("illegal-move", None, "no-move-when-lost", 3, 4),
    "leaves": ("illegal-move", None, "returns-tokens-left", 3, 1),
    "overdraws": ("illegal-move", None, "extra-condition", 3, 2),
    "takes-all": ("illegal-move", None, "fixed-move", 0, 4),
    "guesses-blindly": ("illegal-move", None, "random", 0, 1),
    "misere-or-guess": ("suboptimal", None, "avoids-last-token", 3, 2),
    "misere-search": ("suboptimal", None, "avoids-last-token", 3, 2),
    "threes-or-guess": ("suboptimal", None, "wrong-cycle", 3, 3),
    "hangs": ("timeout", None, "endless-loop", 3, 4),
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("nim")


@pytest.fixture(scope="module")
def results(home):
    (home / "config.yaml").write_text("seed: 1")
    return mark_class(home, EXAMPLES | MORE, "--assignment", "nim", entry="nim_player.py")


@pytest.mark.parametrize("id", sorted({*EXAMPLES, *EXPECTED}))
def test_each_player_gets_its_result(results, id):
    row = results[id]
    pile = row["failure"] and row["failure"]["case"]
    growth = row["growth"] if row["verdict"] == "optimal" else None
    assert (row["verdict"], growth, row["diagnosis"], row["total"], pile) == EXPECTED[id]


@pytest.mark.parametrize("id", ["guesses-any-number", "returns-a-list"])
def test_a_player_with_no_strategy_is_offered_nothing(results, id):
    assert results[id]["parts"]["b"]["suggested"] is None


@pytest.mark.parametrize(
    ("id", "pile"), [("one-slip", 12), ("slow-slip", 12), ("twelve-only", 14), ("rare", 157)]
)
def test_the_adversary_beats_a_faulty_player(results, id, pile):
    found = results[id]["adversary"]
    assert (found["case"], found["total"], found["guaranteed"]) == (pile, 0, 1)


def test_a_deep_recursion_gets_advice(results, home):
    assert "usual limit" in (home / "reports" / "students" / "deep.html").read_text()
    assert "usual limit" not in (home / "reports" / "students" / "table.html").read_text()


def test_a_failing_game_can_be_replayed(results, home):
    assert "--replay=one-slip" in (home / "reports" / "index.html").read_text()
    replay = ("play", "--assignment", "nim", "--transcript", "--replay")
    assert "(student) takes 2, leaving 5" in run_grade(*replay, "one-slip", cwd=home).stdout
    assert run_grade(*replay, "table", cwd=home).returncode == 2


def test_the_model_and_the_key_agree_with_a_full_search():
    @cache
    def wins(tokens):
        return any(not wins(tokens - take) for take in (1, 2, 3) if take <= tokens)

    for tokens in range(1, 400):
        winning = [take for take in (1, 2, 3) if take <= tokens and not wins(tokens - take)]
        best = GAME.key(tokens)[tokens].best_moves
        assert list(best) == (winning or [1, 2, 3]) and pick(tokens) in best


def test_every_pile_is_set():
    setups = cases(Random(1), GAME.size)
    assert {setup.case for setup in setups if setup.student_starts} == set(range(1, 201))
