"""The model answer. It is marked before any student is, and must get full marks."""


def best_totals(coins: list[int]) -> list[int]:
    """For each place in the queue, the total that the player to move there can be sure of."""
    best, rest = [0] * (len(coins) + 2), 0
    for first in reversed(range(len(coins))):
        rest += coins[first]
        best[first] = rest - min(best[first + 1], best[first + 2])
    return best


def take(coins: list[int]) -> int:
    """Leave the other player as little as can be."""
    best = best_totals(coins)
    return 1 if best[1] <= best[2] else 2
