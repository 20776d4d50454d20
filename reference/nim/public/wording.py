"""How a game of Nim is put into words."""

from collections.abc import Sequence

from harness import counted


def say_position(pile: int, tokens: int) -> str:
    return f"a pile of {counted(tokens, 'token')}"


def say_move(pile: int, tokens: int, taken: int) -> str:
    return counted(taken, "token")


def say_worth(worth: int) -> str:
    return "a win" if worth else "a loss"


def paste(pile: int, moves: Sequence[int], student_starts: bool) -> str:
    """The player is asked about its earlier piles too, in case it keeps something from them."""
    turns = range(not student_starts, len(moves), 2)
    earlier = [pile - sum(moves[:made]) for made in turns]
    lines = [f"for tokens in {earlier}: pick(tokens)  # its earlier turns", ""] if earlier else []
    return "\n".join(["from nim_player import pick", *lines, f"print(pick({pile - sum(moves)}))"])
