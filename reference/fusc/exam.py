"""What Fusc is marked on. A size is the number of bits in n."""

from collections.abc import Iterator
from itertools import product
from random import Random

from harness import Call, Calls
from harness.judge.exam import Exam, Setup, function_key

from . import fusc as model

LISTED = 50
AFFORDABLE = 11  # bits that even exponential code can manage, many times over
LONGEST = 130  # of the sequences in mixed runs


def member(n: int) -> Call:
    return "fusc", n


def sequence(count: int) -> Call:
    return "fusc_seq", count


def dense(rng: Random, bits: int) -> int:
    return 1 << bits - 1 | rng.getrandbits(bits - 1)


def hardest(bits: int) -> int:
    """Alternating bits, which give the largest member and the most branching."""
    return (2 << bits) // 3 | 1


def first_calls(limit: int) -> Iterator[Calls]:
    """Each on a fresh module, so that a fault here owes nothing to an earlier call."""
    for number in range(min(limit, LISTED + 2)):
        yield (member(number),)
        yield (sequence(number),)


def repeated_calls(rng: Random, limit: int) -> Iterator[Calls]:
    """Longer, shorter and the same again, for whatever is kept between calls."""
    few = range(min(limit, 6))
    for kinds in ((sequence, sequence), (sequence, member), (member, sequence)):
        for numbers in product(few, repeat=2):
            yield tuple(kind(number) for kind, number in zip(kinds, numbers, strict=True))
    yield tuple(member(n) for n in range(min(limit, LISTED)))
    yield tuple(member(n) for n in reversed(range(min(limit, LISTED))))
    for _ in range(50):
        top = min(limit, rng.choice((12, 40, LONGEST)))
        numbers = tuple(rng.choices(range(top), k=5))
        yield tuple(rng.choice((member, sequence))(rng.choice(numbers)) for _ in range(8))


def large_calls(rng: Random, size: int) -> Iterator[Calls]:
    """In order of what they cost code with no cache, which stops at the first beyond it."""
    for bits in range(6, min(size, AFFORDABLE) + 1):
        edge = 1 << bits - 1
        yield tuple(map(member, (edge - 1, edge, edge + 1, dense(rng, bits), dense(rng, bits))))
    if size > AFFORDABLE:
        yield sequence(257), sequence(256), member(1000), sequence(300)
        yield sequence(1001), member(1001), sequence(LISTED)
    widths = [*range(AFFORDABLE + 1, min(size, 70)), *range(70, size + 1, 10)]
    # Plain recursion barely branches on these, so even it can be tried on hundreds of bits.
    for bits in sorted(widths, key=lambda bits: bits < 32):
        yield (member((1 << bits - 1) + rng.choice((1, 3, 5, 6))),)
        yield (member((1 << bits) - 1),)
    for bits in widths:
        n = dense(rng, bits)
        yield (member(n),)
        yield member(n ^ 1), sequence(rng.randrange(LISTED)), member(n), member(n >> 1), member(n)


def cases(rng: Random, size: int) -> list[Setup]:
    """The first run is the dearest, since it prices the code."""
    limit = 1 << size
    dearest = member(hardest(size)), sequence(min(limit, LONGEST)), member(dense(rng, size))
    runs = [dearest, *first_calls(limit), *repeated_calls(rng, limit), *large_calls(rng, size)]
    return [Setup(run) for run in runs]


EXAM = Exam(
    key=function_key(model),
    cases=cases,
    size=200,
    small_sizes=(1, 2, 3, 6),
    growth_sizes=(4, 6, 8, 11, 15, 21, 29, 41, 57, 80, 112, 157, 220, 300),
    growth_cases=lambda rng, size: [Setup((member(hardest(size)),))],
)
