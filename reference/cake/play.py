"""Piece of Cake for the projector. The keys are shown on screen."""

import argparse
from pathlib import Path

from harness import Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the cake").add_argument
    add("--seed", metavar="N", help="the same seed gives the same cake and random player")
    add("--pieces", metavar="N", help="the size of a random cake (default 32)")
    add("--cake", nargs="+", metavar="7,9,6", help="a whole cake's thicknesses, clockwise")
    add("--preset", metavar="NAME", help="counterexample or starting-loses")
    add("--taken", nargs="+", metavar="0,1", help="indices of pieces already taken, in order")

    add = parser.add_argument_group("the players").add_argument
    add("--left", metavar="WHO", help="human (default), greedy, optimal, random or student")
    add("--right", metavar="WHO", help="the same choices (default greedy)")
    add("--starts", metavar="WHO", help="left (default), right, human or computer")
    add("--student", type=Path, metavar="PATH", help="seat this submission, in the sandbox")
    add("--id", help="which student, if --student is a class")
    add("--replay", metavar="ID", help="step through this student's failing game")

    add = parser.add_argument_group("the screen").add_argument
    overlays = "guarantees, table or compare"
    add("--show", nargs="+", action="extend", default=[], metavar="WHAT", help=overlays)
    add("--steps", default="0", metavar="N", help="play this many moves first")
    add("--autoplay", action="store_true", help="let the game play itself")
    add("--size", default="1280x720", metavar="WxH", help="in pixels (default 1280x720)")
    add("--full-screen", action="store_true", help="fill the display")
    add("--screenshot", type=Path, metavar="FILE.png", help="draw one frame, with no window")


def run(args: argparse.Namespace, course: Course) -> int:
    from .lecture import options, window  # these load pygame, which --help should not wait for

    size = options.window_size(args.size)
    with options.open_lesson(args, course) as lesson:
        if args.screenshot:
            window.screenshot(lesson, size, args.screenshot)
        else:
            window.run(lesson, size, args.full_screen)
    return 0
