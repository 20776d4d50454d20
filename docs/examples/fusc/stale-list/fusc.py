from functools import cache


@cache
def fusc(n):
    if n < 2:
        return n
    half = n // 2
    if n % 2 == 0:
        return fusc(half)
    return fusc(half) + fusc(half + 1)


members = []


def fusc_seq(count):
    for n in range(len(members), count):
        members.append(fusc(n))
    return list(members)
