"""Play Nim against your own player: `python nim_game.py`."""

from nim_player import pick

TOKENS = 12
MOST = 3


def legal_moves(tokens: int) -> range:
    return range(1, min(MOST, tokens) + 1)


def ask(tokens: int) -> int:
    choices = [str(move) for move in legal_moves(tokens)]
    while (typed := input(f"Take how many ({', '.join(choices)})? ").strip()) not in choices:
        print("That is not one of the choices.")
    return int(typed)


def main() -> None:
    tokens, your_turn = TOKENS, True
    while tokens:
        print(f"{tokens:>3} left  {'o ' * tokens}")
        if your_turn:
            taken = ask(tokens)
        else:
            taken = pick(tokens)
            if taken not in legal_moves(tokens):
                raise ValueError(f"pick({tokens}) returned {taken!r}, which is not a legal move")
            print(f"The computer takes {taken}.")
        tokens, your_turn = tokens - taken, not your_turn
    print("The computer wins." if your_turn else "You win.")


if __name__ == "__main__":
    main()
