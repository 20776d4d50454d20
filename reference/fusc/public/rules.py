"""Fusc as the marker sees it: runs of calls, by a caller that uses what it is given."""

from collections.abc import Sequence

from harness import Foul, function_rules

SCRIBBLE = -1
SHARED = "Your code returned the very list that it had returned before, and not a new one."
FLOAT = "Your code returned a float, where an int is due."


def use(result: object, earlier: Sequence[object]) -> None:
    """A list belongs to its caller, who may write on it and expects nobody else to."""
    if float in map(type, result if isinstance(result, list) else [result]):
        raise Foul(FLOAT)
    if isinstance(result, list):
        if any(result is other for other in earlier):
            raise Foul(SHARED)
        result[:] = [SCRIBBLE] * len(result)


RULES = function_rules(use)
