"""The sizes at which an author's generator is asked for cases."""

from collections.abc import Sequence
from itertools import pairwise

from harness.model.errors import AuthorError

RISE = 1.4  # slow enough that exponential code is seen to bend before it is stopped


def rising(first: int, last: float) -> list[int]:
    """From `first` until `last` is reached, and at least six."""
    sizes = [first]
    while sizes[-1] < last or len(sizes) < 6:
        sizes.append(max(sizes[-1] + 1, round(RISE * sizes[-1])))
    return sizes


def check_sizes(size: object, growth_sizes: Sequence[int]) -> None:
    if type(size) is not int or size < 0:
        raise AuthorError(f"`size` is {size!r:.60}. Give a whole number.")
    whole = all(type(each) is int and each > 0 for each in growth_sizes)
    if growth_sizes and (
        not whole or len(growth_sizes) < 4 or any(a >= b for a, b in pairwise(growth_sizes))
    ):
        raise AuthorError(
            f"`growth_sizes` is {growth_sizes!r:.80}. Give four or more rising whole numbers, or "
            "leave it out."
        )
