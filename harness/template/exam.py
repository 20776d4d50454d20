"""What submissions are marked on. Students never see this file."""

from collections.abc import Callable, Iterator
from random import Random

from harness.judge.exam import Exam, game_key

from .player import best_totals
from .public.rules import RULES, Coins


def solve(coins: Coins) -> Callable[[int, int], int]:
    """A move's worth is the points that its player is sure of, from that move to the end."""
    best = best_totals(list(coins))
    return lambda taken, count: sum(coins[taken:]) - best[taken + count]


def cases(rng: Random, size: int) -> Iterator[Coins]:
    """Endless cases of one size. Use only `rng` for chance, so that marks can be repeated."""
    while True:
        yield tuple(rng.choices(range(1, 10), k=size))
        yield tuple(rng.choices((1, 1, 2, 9), k=size))  # rare large coins punish short sight


EXAM = Exam(key=game_key(RULES, solve), cases=cases, size=40)
