"""Nim for a lecture, in a window or as a printed transcript."""

import argparse
from pathlib import Path
from random import Random

from harness.course import Course
from harness.errors import UserError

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
    add("--screenshot", type=Path, metavar="FILE.png", help="draw one frame, with no window")


def run(args: argparse.Namespace, course: Course) -> int:
    for name, least, most in (
        ("tokens", 1, LARGEST_PILE),
        ("games", 1, MOST_GAMES),
        ("steps", 0, LARGEST_PILE),
    ):
        if not least <= (given := getattr(args, name)) <= most:
            raise UserError(f"--{name} is {given}. Give a number from {least} to {most:,}.")
    table = Table(Game(args.tokens, (args.first, args.second)), Random(args.seed), args.multiples)
    if args.screenshot or not (args.transcript or args.games > 1):
        if _shown(table, args):
            return 0
        print("There is no display for a window, so here is the game in print.")
    transcript.play(table.game, args.games, args.multiples, table.rng)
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
