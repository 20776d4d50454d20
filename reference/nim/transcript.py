"""Plays Nim in the terminal."""

from random import Random

from .game import GROUP, HUMAN, Game

PRINTED = 3  # games shown move by move, when machines play many


def play(start: Game, games: int, multiples: bool, rng: Random) -> None:
    wins = [0, 0]
    for number in range(games):
        game, lines = start, HUMAN in start.players or number < PRINTED
        if lines:
            print(f"{game.name(0)} against {game.name(1)}, with {game.pile} tokens.")
        while game.tokens:
            if lines:
                print(f"{game.tokens:>4}  {_pile(game.tokens, multiples)}")
            if game.mover != HUMAN:
                game = game.after_machine(rng)
            elif count := _ask(game):
                game = game.after(count)
            else:
                print("\nThe game was left unfinished. To watch one, add --first random.")
                return
            if lines:
                print(f"      {game.last_move(multiples)}")
        wins[game.last_side] += 1
        if lines:
            print(f"{game.name(game.last_side)} wins.", end="\n\n" if games > 1 else "\n")
    if games > 1:
        tally = f"{start.name(0)} won {wins[0]:,}, and {start.name(1)} won {wins[1]:,}"
        print(f"Of {games:,} games, {tally}.")


def _pile(tokens: int, multiples: bool) -> str:
    if not multiples:
        return " ".join("o" * tokens)
    return " ".join([f"[{' '.join('o' * GROUP)}]"] * (tokens // GROUP) + ["o"] * (tokens % GROUP))


def _ask(game: Game) -> int | None:
    """None once there is no more input."""
    choices = [str(count) for count in game.legal]
    try:
        while (
            typed := input(f"      Take how many ({', '.join(choices)})? ").strip()
        ) not in choices:
            print("      That is not one of the choices.")
    except EOFError:
        return None
    return int(typed)
