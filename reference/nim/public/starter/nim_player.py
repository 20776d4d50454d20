"""The computer's player for Nim. Change this file, and hand it in."""


def pick(tokens: int) -> int:
    """How many of the `tokens` that are left to take: 1, 2 or 3."""
    return 1
