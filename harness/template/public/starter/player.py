"""Your player. Change this file, and hand it in."""


def take(coins: list[int]) -> int:
    """How many coins to take from the front of the queue: 1 or 2."""
    return min(2, len(coins))
