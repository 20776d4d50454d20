"""Fusc: its default rubric."""

from pathlib import Path

from harness import Assignment, CodePart

from .hints import HINTS
from .rules import RULES

SHARE_BY_CAUSE = {
    "not-written": 0,
    "one-function": 0.5,
    "stale-state": 0.5,
    # The method is sound, with one slip.
    "base-case": 0.75,
    "count-parity": 0.75,
    "float-division": 0.75,
    "large-n": 0.75,
    "leaks-list": 0.75,
    "starts-at-one": 0.75,
    "tiny-counts": 0.75,
    "wrong-length": 0.75,
}

ASSIGNMENT = Assignment(
    name="fusc",
    title="Fusc",
    public=Path(__file__).parent,
    entry="fusc.py",
    defines=("fusc", "fusc_seq"),
    rules=RULES,
    unit="bits",
    parts=(CodePart("b", "Right answers in polynomial time", 4, 2, causes=SHARE_BY_CAUSE),),
    diagnosers=HINTS,
)
