from functools import cache


@cache
def fusc(n):
    if n < 2:
        return n
    half = n // 2
    if n % 2 == 0:
        return fusc(half)
    return fusc(half) + fusc(half + 1)


def fusc_seq(count):
    members = [0]
    for n in range(1, count):
        members.append(fusc(n))
    return members
