"""The model answer for Fusc, with all four of the approaches that the course teaches.

fusc(0) = 0    fusc(1) = 1    fusc(2k) = fusc(k)    fusc(2k + 1) = fusc(k) + fusc(k + 1)
"""

from functools import cache


def plain(n: int) -> int:
    """1. Plain recursion. An odd n makes two calls, so the cost is exponential in n's bits."""
    if n < 2:
        return n
    k = n // 2
    return plain(k) if n % 2 == 0 else plain(k) + plain(k + 1)


@cache
def cached(n: int) -> int:
    """2. Cached recursion. Only two arguments arise for each bit of n, and each is solved once."""
    if n < 2:
        return n
    k = n // 2
    return cached(k) if n % 2 == 0 else cached(k) + cached(k + 1)


def extend(members: list[int], count: int) -> None:
    """Add members 2k and 2k + 1 together, until there are at least `count`."""
    while len(members) < count:
        k = len(members) // 2
        members.append(members[k])
        members.append(members[k] + members[k + 1])


def built(count: int) -> list[int]:
    """3. Build the sequence two members at a time, at one step for each pair."""
    members = [0, 1]
    extend(members, count)
    return members[:count]


kept_members = [0, 1]


def kept(count: int) -> list[int]:
    """4. The same, but the list is kept, so no member is ever worked out twice."""
    extend(kept_members, count)
    return kept_members[:count]  # a copy, so that a caller cannot change what is kept


def fusc(n: int) -> int:
    """One member. Only the cache can reach an n of hundreds of bits."""
    return cached(n)


def fusc_seq(count: int) -> list[int]:
    """The first `count` members."""
    return kept(count)
