"""Turns the command line into a lesson, or says what is wrong with it."""

import argparse
import random
import re
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from harness import Course, UserError, open_live_player

from .game import LEFT, RIGHT, Game
from .lesson import Lesson
from .players import Player, built_in
from .replay import find_fault, recorded_players
from .scenes import PRESETS, Scene, seeded
from .starter import cake as rules

MOST_PIECES = 100
THICKEST = 9999


def _one_of(option: str, value: str, choices: Collection[str]) -> str:
    if value.lower() not in choices:
        raise UserError(f"{option} is {value!r}, but must be one of: {', '.join(choices)}.")
    return value.lower()


def _number(option: str, text: str, least: int, most: int) -> int:
    if not (re.fullmatch(r"[-+]?\d{1,30}", text) and least <= int(text) <= most):
        raise UserError(f"{option}: {text[:40]!r} is not a whole number from {least} to {most}.")
    return int(text)


def _numbers(option: str, words: list[str], most: int) -> tuple[int, ...]:
    items = re.findall(r"[^\s,;()\[\]]+", " ".join(words))
    if not 1 <= len(items) <= MOST_PIECES:
        raise UserError(f"{option} takes 1 to {MOST_PIECES} numbers, but was given {len(items)}.")
    return tuple(_number(option, item, 0, most) for item in items)


def window_size(text: str) -> tuple[int, int]:
    sides = re.split(r"[x×,]", text.lower())
    if len(sides) != 2:
        raise UserError(f"--size is {text!r}, but must be a width and height such as 1920x1080.")
    return _number("--size", sides[0], 320, 7680), _number("--size", sides[1], 240, 4320)


def _refuse_clashes(args: argparse.Namespace) -> None:
    set_up = ("cake", "preset", "pieces", "taken", "starts", "left", "right", "student")
    clashes = {"replay": set_up, "preset": ("cake", "pieces"), "cake": ("pieces",)}
    for option, others in clashes.items():
        for other in others:
            if getattr(args, option) is not None and getattr(args, other) is not None:
                raise UserError(f"--{option} and --{other} cannot be used together. Drop one.")
    if args.id is not None and args.student is None:
        raise UserError("--id picks a student from a class, so it needs --student CLASS.")


def _scene(args: argparse.Namespace, seed: int, size: int) -> Scene:
    if args.preset is not None:
        scene = PRESETS[_one_of("--preset", args.preset, PRESETS)]
    elif args.cake is not None:
        pieces = _numbers("--cake", args.cake, THICKEST)
        scene = Scene(Game(pieces), f"{sum(pieces)} to share")
    else:
        scene = seeded(seed, size, LEFT)
    if args.taken is None:
        return scene
    game = scene.game
    for index in _numbers("--taken", args.taken, len(game.pieces) - 1):
        if index not in game.legal:
            raise UserError(f"--taken: piece {index} is not beside the gap when its turn comes.")
        game = game.after(index)
    return replace(scene, game=game, caption=f"{sum(game.pieces)} to share")


def _seats(args: argparse.Namespace, scene: Scene, kinds: list[str]) -> list[str]:
    seats = list(scene.seats or ("human", "greedy"))
    for side, (option, kind) in enumerate((("--left", args.left), ("--right", args.right))):
        if kind is not None:
            seats[side] = _one_of(option, kind, [*kinds, "student"])
    if args.student is None and "student" in seats:
        raise UserError("To seat a student's picker, say where it is with --student PATH.")
    if args.student is not None and "student" not in seats:
        if args.left is not None and args.right is not None:
            raise UserError("--left and --right leave no seat for --student. Drop one of them.")
        seats[RIGHT if args.right is None else LEFT] = "student"
    return seats


def _starts(word: str, seats: list[str]) -> int:
    word = _one_of("--starts", word, ("left", "right", "human", "computer"))
    for side, name in ((LEFT, "left"), (RIGHT, "right")):
        if word in (name, "human" if seats[side] == "human" else "computer"):
            return side
    raise UserError(f"--starts is {word}, but no {word} is playing. Use left or right.")


@contextmanager
def open_lesson(args: argparse.Namespace, course: Course) -> Iterator[Lesson]:
    _refuse_clashes(args)
    seed = random.randrange(1000)  # never the marking seed, since it is shown on screen
    if args.seed is not None:
        seed = _number("--seed", args.seed, -(10**20), 10**20)
    size = rules.PIECES if args.pieces is None else _number("--pieces", args.pieces, 1, MOST_PIECES)
    steps = _number("--steps", args.steps, 0, 1000)
    shown = {_one_of("--show", word, ("guarantees", "table", "compare")) for word in args.show}
    if {"table", "compare"} <= shown:
        raise UserError("--show: there is room for table or compare, but not both.")

    if args.replay is not None:
        fault = find_fault(args)
        scene = Scene(fault.before.rewound(0), "A game from a student's report", fault=fault)
        roster = recorded_players(fault)
        seats = list(roster)
    else:
        scene, roster = _scene(args, seed, size), built_in(seed)
        seats = _seats(args, scene, list(roster))
        if args.starts is not None:
            scene = replace(scene, game=replace(scene.game, starts=_starts(args.starts, seats)))

    with ExitStack() as stack:
        if args.student is not None:
            guest = stack.enter_context(
                open_live_player(course, args.student, args.id, args.trusted)
            )

            def ask(game: Game) -> int:
                return int(guest.move(game.pieces, game.moves, game.turn == game.starts))

            roster["student"] = Player(guest.name, ask, guest=True)
        background = ThreadPoolExecutor(max_workers=1)
        stack.callback(background.shutdown, cancel_futures=True)
        lesson = Lesson(scene, roster, seats, seed, size, background)
        if scene.fault:
            lesson.show(scene.fault.before)
        lesson.guarantees = "guarantees" in shown
        if "table" in shown:
            lesson.toggle_table()
        if "compare" in shown:
            lesson.toggle_comparison()
        for _ in range(steps):
            if not lesson.trouble:
                lesson.step()
                lesson.hear_guest()
        if args.autoplay:
            lesson.toggle_autoplay()
        yield lesson
