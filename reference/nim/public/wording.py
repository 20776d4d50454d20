"""How a game of Nim is put into words."""

from harness import counted


def say_position(pile: int, tokens: int) -> str:
    return f"a pile of {counted(tokens, 'token')}"


def say_move(pile: int, tokens: int, taken: int) -> str:
    return counted(taken, "token")


def say_worth(worth: int) -> str:
    return "a win" if worth else "a loss"
