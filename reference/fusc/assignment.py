"""Fusc: its one part, and the default rubric."""

from harness import Assignment, CodePart, Functions

from .cases import BITS, cases, hardest_call
from .public.hints import HINTS
from .public.rules import use
from .public.wording import paste

# A mend finds these slips, so only findings stored by version 0.1 name them.
OLD_SLIPS = ("base-case", "starts-at-one", "tiny-counts", "wrong-length")
SHARE_BY_CAUSE = {
    "one-function": 0.5,
    "stale-state": 0.5,
    # The method is sound, with one slip.
    "count-parity": 0.75,
    "float-division": 0.75,
    "large-n": 0.75,
    "leaks-list": 0.75,
    **dict.fromkeys(OLD_SLIPS, 0.75),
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
    cause_labels=OLD_SLIPS,
)

ASSIGNMENT = Assignment(
    "fusc",
    "Fusc",
    [CodePart("b", "Right answers in polynomial time", TASK, 4, 2, causes=SHARE_BY_CAUSE)],
)
