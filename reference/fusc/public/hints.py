"""Names a mistake in fusc or fusc_seq, by comparing its answers with the key's."""

import ast
from collections.abc import Callable

from harness import Call, Cause, Evidence, Fault

from .rules import SCRIBBLE, SHARED

ENOUGH = 8  # different calls, before a habit is taken to be the rule
FLOAT_BITS = 53
LARGE = 1000  # code that is right up to here has the method


def _name(turn: Call) -> str:
    return str(turn.case[turn.turn][0])


def _number(turn: Call) -> int:
    return int(turn.case[turn.turn][1])


def _only(
    evidence: Evidence[Call], name: str, condition: Callable[[int], bool], least: int
) -> bool:
    """Whether every fault is in that function, on at least `least` such numbers and no others."""
    calls = {(_name(turn), _number(turn)) for turn in evidence.wrong}
    return len(calls) >= least and all(called == name and condition(n) for called, n in calls)


def leaks_list(evidence: Evidence[Call]) -> Cause | None:
    wrong = evidence.wrong
    if not wrong or not all(any(c[0] == "fusc_seq" for c in t.case[: t.turn]) for t in wrong):
        return None
    if evidence.failure.error != SHARED and not any(str(SCRIBBLE) in str(t.got) for t in wrong):
        return None
    return Cause(
        "leaks-list",
        "It hands out the list that it keeps",
        f"It went wrong only after fusc_seq() had returned a list. The marker fills each such list "
        f"with {SCRIBBLE}, since a caller may change its own list, and yours was still using it.",
        "Two names for one list are not two lists. On every path through fusc_seq(), is the list "
        "that you return a new one?",
    )


def inexact(evidence: Evidence[Call]) -> Cause | None:
    hint = (
        f"In Python, / always gives a float, which holds only {FLOAT_BITS} bits exactly. Try "
        "int((2**60 + 2) / 2) - 2**59. Which operator keeps to whole numbers?"
    )
    if evidence.mend_replaces("/", "//") or evidence.mend_replaces("/=", "//="):
        seen = "It is right once its divisions keep to whole numbers."
        return Cause("float-division", "Division turns its numbers into floats", seen, hint)
    failure = evidence.failure
    too_costly = failure.fault not in (Fault.WRONG_ANSWER, Fault.ERROR)
    if too_costly or failure.error == "RecursionError" or evidence.stale:
        return None
    if not _only(evidence, "fusc", lambda n: n > LARGE, ENOUGH):
        return None
    bits = min(map(_number, evidence.wrong)).bit_length()
    seen = (
        f"It was right on every n of fewer than {bits} bits that was tried, and not on all above."
    )
    # The first wrong n may come a bit or two after floats run out.
    if evidence.has(ast.Div) and FLOAT_BITS < bits <= FLOAT_BITS + 3:
        seen += " The code divides with /."
        return Cause("float-division", "Division loses the last bits of a large n", seen, hint)
    return Cause(
        "large-n",
        "It goes wrong only on large numbers",
        seen,
        "Python's own integers have no limit. Look for something that has: a float, a numpy "
        "integer, a table of a set size, or a loop over a set number of bits.",
    )


def count_parity(evidence: Evidence[Call]) -> Cause | None:
    for word, rest in (("odd", 1), ("even", 0)):
        fits = _only(evidence, "fusc_seq", lambda c: c % 2 == rest or c <= 2, ENOUGH)  # noqa: B023
        if fits and not evidence.stale:
            return Cause(
                "count-parity",
                f"It goes wrong when the count is {word}",
                f"Above 2, every fault came when fusc_seq() was given an {word} count.",
                "Members that are added two at a time can step past the count, or stop short of "
                "it. How long is the list when your loop ends?",
            )
    return None


def one_function(evidence: Evidence[Call]) -> Cause | None:
    for faulty, sound in (("fusc", "fusc_seq"), ("fusc_seq", "fusc")):
        tried = {_number(turn) for turn in evidence.decisions if _name(turn) == sound}
        calls = {_number(turn) for turn in evidence.decisions if _name(turn) == faulty}
        widely = _only(evidence, faulty, lambda number: True, len(calls) // 2 + 1)
        if widely and len(tried) >= ENOUGH and not evidence.stale:
            return Cause(
                "one-function",
                f"{sound}() is right, and {faulty}() is not",
                f"Every fault came in {faulty}(), on most of the numbers that it was given.",
                "Test one function against the other: fusc_seq(n + 1)[n] must equal fusc(n). "
                "Find the first n at which they differ, and trace it by hand.",
            )
    return None


HINTS = (leaks_list, inexact, count_parity, one_function)
