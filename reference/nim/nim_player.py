"""The model answer for Nim.

Whoever faces a multiple of 4 loses to best play: whatever they take, the other player takes the
rest of 4, and so on down to no tokens. From any other pile, one move leaves a multiple of 4.
"""


def pick(tokens: int) -> int:
    """How many tokens to take: 1, 2 or 3."""
    spare = tokens % 4
    if spare == 0:
        return 1  # every move loses, so make the game last and hope for a slip
    return spare
