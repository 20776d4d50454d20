"""The game's rules. Students' kits hold this file, so put no strategy in it.

A case is what one game starts from: here, the queue of coins. A position is how far that game has
got: here, the number of coins taken. Build both from numbers, strings and tuples. A move is a
whole number or a string.
"""

from types import ModuleType

from harness.model.rules import Rules, Seat

Coins = tuple[int, ...]


def start(coins: Coins) -> int:
    return 0


def moves(coins: Coins, taken: int) -> list[int]:
    """The legal moves. There are none once the game is over."""
    return [count for count in (1, 2) if taken + count <= len(coins)]


def after(coins: Coins, taken: int, count: int) -> int:
    return taken + count


def gain(coins: Coins, taken: int, count: int) -> int:
    """The points that the move earns. In a game of win or lose, give 1 for the winning move."""
    return sum(coins[taken : taken + count])


def seat(student: ModuleType, coins: Coins) -> Seat:
    """How to ask the student's module for its move in a position."""
    return Seat(lambda taken: student.take(list(coins[taken:])))


RULES = Rules(start, moves, after, gain, seat)
