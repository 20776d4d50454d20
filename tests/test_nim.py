"""Marking Nim: the demonstration class, and players with other habits."""

from functools import cache

import pytest
from conftest import ROOT, mark_class, run_grade
from harness.judge.exam import set_paper
from reference.nim.exam import EXAM

from reference.nim.nim_player import pick
from reference.nim.public.rules import RULES

EXAMPLES = {
    path.parent.name: path.read_text() for path in ROOT.glob("docs/examples/nim/*/nim_player.py")
}
MORE = {
    "deep": EXAMPLES["memoised"].replace(
        "not can_win(tokens - take)", "not any(any(map(can_win, [tokens - take])) for _ in 'x')"
    ),
    "rare": "def pick(n): return 2 if n == 157 else n % 4 or 1",
    "short-table": "def pick(n): return [0, 1, 2, 3, 1, 1, 2, 3, 1, 1, 2, 3, 1][n]",
    "leaves": "def pick(n): return n - (n % 4 or 1)",
    "greedy": "def pick(n): return min(3, n)",
    "endgame": "def pick(n): return n if n <= 3 else 1",
    "overdraws": "def pick(n): return 3 if n == 2 else n % 4 or 1",
    "hangs": "def pick(n):\n    while n % 4 == 0:\n        pass\n    return n % 4",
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
    "one-slip": ("suboptimal", None, None, 3, 7),
    "rare": ("suboptimal", None, None, 3, 157),
    "twelve-only": ("suboptimal", None, "small-piles-only", 2, 14),
    "short-table": ("crash", None, "small-piles-only", 2, 13),
    "endgame": ("suboptimal", None, "endgame-only", 1, 6),
    "last-token-loses": ("suboptimal", None, "avoids-last-token", 2, 2),
    "multiples-of-three": ("suboptimal", None, "wrong-cycle", 1, 5),
    "guesses": ("suboptimal", None, "random", 0, 2),
    "greedy": ("suboptimal", None, "fixed-move", 0, 5),
    "passes-when-lost": ("illegal-move", None, "no-move-when-lost", 3, 4),
    "leaves": ("illegal-move", None, "returns-tokens-left", 3, 1),
    "overdraws": ("illegal-move", None, "takes-too-many", 3, 2),
    "hangs": ("timeout", None, "endless-loop", None, 4),
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("nim")


@pytest.fixture(scope="module")
def results(home):
    return mark_class(home, EXAMPLES | MORE, "--assignment", "nim", entry="nim_player.py")


@pytest.mark.parametrize("id", sorted({*EXAMPLES, *EXPECTED}))
def test_each_player_gets_its_result(results, id):
    row = results[id]
    pile = row["failure"] and row["failure"]["case"]
    growth = row["growth"] if row["verdict"] == "optimal" else None
    assert (row["verdict"], growth, row["diagnosis"], row["total"], pile) == EXPECTED[id]


@pytest.mark.parametrize(
    ("id", "pile"), [("one-slip", 12), ("slow-slip", 12), ("twelve-only", 14), ("rare", 157)]
)
def test_the_adversary_beats_a_faulty_player(results, home, page, id, pile):
    page.goto((home / "reports" / "students" / f"{id}.html").as_uri())
    page.click(".adversary summary")
    rows = page.locator(".adversary tr").all_inner_texts()
    assert f"a pile of {pile} tokens" in rows[1] and "Adversary" in rows[-1]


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
        best = EXAM.key(tokens)[tokens].best_moves
        assert list(best) == (winning or [1, 2, 3]) and pick(tokens) in best


def test_every_pile_is_set_however_few_moves_are_asked_for():
    games = set_paper(EXAM, RULES, seed=1, moves=1000).games
    assert {game.case for game in games if game.student_starts} == set(range(1, 201))
