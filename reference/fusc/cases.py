"""What Fusc is marked on. A size is the number of bits in the largest argument."""

from collections.abc import Iterator
from itertools import product
from random import Random

Call = tuple[str, int]
Calls = list[Call]

BITS = 200
LISTED = 50
AFFORDABLE = 11  # bits that even exponential code can manage, many times over


def member(n: int) -> Call:
    return "fusc", n


def sequence(count: int) -> Call:
    return "fusc_seq", count


def dense(rng: Random, bits: int) -> int:
    return 1 << bits - 1 | rng.getrandbits(bits - 1)


def hardest(bits: int) -> int:
    """Alternating bits, which give the largest member and the most branching."""
    return (2 << bits) // 3 | 1


def hardest_call(rng: Random, bits: int) -> list[Calls]:
    return [[member(hardest(bits))]]


def first_calls(bits: int) -> Iterator[Calls]:
    """Each on a fresh module, so that a fault here owes nothing to an earlier call."""
    for number in range(LISTED + 2):
        if number.bit_length() == bits:
            yield from ([member(number)], [sequence(number)])


def repeated_calls(rng: Random, bits: int) -> Iterator[Calls]:
    """Longer, shorter and the same again, for whatever is kept between calls."""
    if bits == 3:
        for kinds in ((sequence, sequence), (sequence, member), (member, sequence)):
            for numbers in product(range(6), repeat=2):
                yield [kind(number) for kind, number in zip(kinds, numbers, strict=True)]
    if bits == LISTED.bit_length():
        yield from ([*map(member, range(LISTED))], [*map(member, reversed(range(LISTED)))])
    for _ in range(13 if 4 <= bits <= 7 else 0):
        few = rng.choices(range(1 << bits), k=5)
        yield [rng.choice((member, sequence))(rng.choice(few)) for _ in range(8)]


def large_calls(rng: Random, bits: int) -> Iterator[Calls]:
    edge = 1 << bits - 1
    if bits <= AFFORDABLE:
        yield [*map(member, (edge - 1, edge, edge + 1, dense(rng, bits), dense(rng, bits)))]
        yield [sequence(edge + 1), sequence(edge), member(edge + 1), sequence(LISTED)]
    elif bits < 70 or bits % 10 == 0:
        # Plain recursion barely branches on the first two, so even it can be tried on them.
        yield from ([member(edge + rng.choice((1, 3, 5, 6)))], [member(2 * edge - 1)])
        yield [member(n := dense(rng, bits))]
        yield [member(n ^ 1), sequence(rng.randrange(LISTED)), member(n), member(n >> 1), member(n)]


def cases(rng: Random, bits: int) -> list[Calls]:
    large = large_calls(rng, bits) if bits >= 6 else ()
    return [*first_calls(bits), *repeated_calls(rng, bits), *large]
