"""Nim: its default rubric, and how its games are put into words."""

from pathlib import Path

from harness import Assignment, CodePart

from .hints import HINTS
from .picture import draw
from .rules import RULES

SHARE_BY_CAUSE = {
    "fixed-move": 0,
    "random": 0,
    "endgame-only": 0.25,
    "wrong-cycle": 0.25,
    # It solves a game, though not quite this one.
    "avoids-last-token": 0.5,
    "small-piles-only": 0.5,
    "stale-state": 0.5,
    # The method is sound, with one slip.
    "no-move-when-lost": 0.75,
    "returns-tokens-left": 0.75,
    "takes-too-many": 0.75,
}


def _tokens(count: object) -> str:
    return "1 token" if count == 1 else f"{count} tokens"


ASSIGNMENT = Assignment(
    name="nim",
    title="Nim",
    public=Path(__file__).parent,
    entry="nim_player.py",
    defines=("pick",),
    rules=RULES,
    unit="tokens",
    parts=(CodePart("b", "Optimal play in polynomial time", 4, 2, causes=SHARE_BY_CAUSE),),
    diagnosers=HINTS,
    say_position=lambda pile, tokens: f"a pile of {_tokens(tokens)}",
    say_move=lambda pile, taken: _tokens(taken),
    say_worth=lambda worth: "a win" if worth else "nothing",
    draw=draw,
)
