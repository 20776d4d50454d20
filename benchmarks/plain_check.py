"""The conventional check, as a baseline: pytest plays 20 random games, with no isolation.

It shares no code with the marker but the `cake` module, so it also serves as an independent judge.
"""

import os
import random
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any


def play(
    make: Callable[[list[int]], tuple[Any, Any]], pieces: Sequence[int], rng: random.Random
) -> None:
    """One game against a random human. Raises unless each of the picker's moves is a best move."""
    n = len(pieces)

    @cache
    def lead(first: int, last: int) -> int:
        return max(options(first, last).values())

    def options(first: int, last: int) -> dict[int, int]:
        if first == last:
            return {first: pieces[first]}
        return {
            first: pieces[first] - lead((first + 1) % n, last),
            last: pieces[last] - lead(first, (last - 1) % n),
        }

    cake, picker = make(list(pieces))
    cake.take_piece(rng.randrange(n))
    while not cake.is_empty():
        worths = options(cake.taken_max, (cake.taken_min - 1) % n)
        move = picker.pick()
        assert worths[move] == max(worths.values())
        cake.take_piece(move)
        if not cake.is_empty():
            cake.take_piece(rng.choice([cake.taken_max, cake.prev(cake.taken_min)]))


def test_twenty_games() -> None:
    import cake
    import cake_picker

    def make(pieces: list[int]) -> tuple[Any, Any]:
        live = cake.Cake(pieces)
        return live, cake_picker.CakePicker(live)

    rng = random.Random(os.environ.get("SEED", "0"))
    for _ in range(20):
        play(make, [rng.randint(5, 9) for _ in range(32)], rng)
