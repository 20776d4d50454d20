"""Fusc: its one part, and the default rubric."""

from harness import Assignment, CodePart, Functions

from .cases import BITS, cases, hardest_call
from .public.hints import HINTS
from .public.rules import use
from .public.wording import paste

SHARE_BY_CAUSE = {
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

TASK = Functions(
    "fusc.py",
    ("fusc", "fusc_seq"),
    cases,
    observe=use,
    paste=paste,
    size=BITS,
    unit="bits",
    growth_sizes=(4, 6, 8, 11, 15, 21, 29, 41, 57, 80, 112, 157, 220, 300),
    growth_cases=hardest_call,
    diagnosers=HINTS,
)

ASSIGNMENT = Assignment(
    "fusc",
    "Fusc",
    [CodePart("b", "Right answers in polynomial time", TASK, 4, 2, causes=SHARE_BY_CAUSE)],
)
