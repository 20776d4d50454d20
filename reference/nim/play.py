"""Nim for a lecture, in a window or as a printed transcript."""

import argparse
from pathlib import Path
from random import Random

from harness import Course, UserError, plain

from . import transcript
from .game import HUMAN, PLAYERS, Game
from .public.rules import PILE
from .table import Table

LARGEST_PILE = 48  # that fits the window
MOST_GAMES = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the game").add_argument
    add("--first", type=str.lower, choices=PLAYERS, default=HUMAN, help="default: human")
    add("--second", type=str.lower, choices=PLAYERS, default="optimal", help="default: optimal")
    add("--tokens", type=int, default=PILE, metavar="N", help=f"default: {PILE}")
    add("--seed", metavar="N", help="the same seed gives the same random moves")
    add("--multiples", action="store_true", help="show the multiples of 4")
    add("--transcript", action="store_true", help="print the game, with no window")
    add("--games", type=int, default=1, metavar="N", help="print this many games' tally")
    add("--steps", type=int, default=0, metavar="N", help="first make this many machine moves")
    add("--replay", metavar="ID", help="go through this student's failing game")
    add("--screenshot", type=Path, metavar="FILE.png", help="draw one frame, with no window")


def run(args: argparse.Namespace, course: Course) -> int:
    for name, least, most in (
        ("tokens", 1, LARGEST_PILE),
        ("games", 1, MOST_GAMES),
        ("steps", 0, LARGEST_PILE),
    ):
        if not least <= (given := getattr(args, name)) <= most:
            raise UserError(f"--{name} is {given}. Give a number from {least} to {most:,}.")
    if args.replay:
        return _replay(args)
    table = Table(Game(args.tokens, (args.first, args.second)), Random(args.seed), args.multiples)
    if args.screenshot or not (args.transcript or args.games > 1):
        if _shown(table, args):
            return 0
        print("There is no display for a window, so here is the game in print.")
    transcript.play(table.game, args.games, args.multiples, table.rng)
    return 0


def _replay(args: argparse.Namespace) -> int:
    """Print the game, then set its failing position out for two humans to try."""
    from harness import FailedGame, open_gradebook

    found = {record.id: record.headline.failure for record in open_gradebook(args).records}
    failure = found.get(args.replay)
    if failure is None or failure.case is None:
        raise UserError(
            f"--replay: {args.reports} has no failing game for {args.replay!r}. "
            "The class page gives the command for each one."
        )
    failed = FailedGame(**failure.details)
    sides = ("student", "opponent") if failed.student_starts else ("opponent", "student")
    game = Game(failure.case, sides)
    for count in failed.moves:
        game = game.after(int(count))
        print(game.last_move(args.multiples))
    tokens = game.tokens + (0 if failed.worth is None else game.taken[-1])
    print(plain(f"With {tokens} left: {failure.message.replace('Your code', 'the code')}"))
    if args.screenshot and tokens > LARGEST_PILE:
        raise UserError(f"--screenshot: the picture has room for only {LARGEST_PILE} tokens.")
    if args.screenshot or (tokens <= LARGEST_PILE and not args.transcript):
        _shown(Table(Game(tokens, (HUMAN, HUMAN)), Random(args.seed), args.multiples), args)
    return 0


def _shown(table: Table, args: argparse.Namespace) -> bool:
    from reference import screen  # this loads pygame, which a transcript should not wait for

    from . import window

    opened = None if args.screenshot else screen.open_window("Nim")
    if not (opened or args.screenshot):
        return False
    for _ in range(args.steps):
        table.step()
    if opened:
        window.run(table, opened)
    else:
        screen.save(window.draw(table), args.screenshot)
    return True
