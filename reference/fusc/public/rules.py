"""What the marker does with each result: it uses it, as any caller may."""

from collections import deque

from harness import Foul

SCRIBBLE = -1
SHARED, FLOAT = "shared-list", "float"  # the labels of the fouls

_handed_out: deque[object] = deque(maxlen=16)  # more than any one sequence of calls returns


def use(result: object) -> object:
    """A list belongs to its caller, who may write on it and expects nobody else to."""
    if float in map(type, result if isinstance(result, list) else [result]):
        raise Foul("Your code returned a float, where an int is due.", FLOAT)
    if not isinstance(result, list):
        return result
    if any(result is other for other in _handed_out):
        raise Foul("Your code returned the very list that it had returned before.", SHARED)
    _handed_out.append(result)
    members, result[:] = list(result), [SCRIBBLE] * len(result)
    return members
