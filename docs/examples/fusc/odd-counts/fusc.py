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
    members = [0, 1]
    while len(members) < count:
        k = len(members) // 2
        members.append(members[k])
        members.append(members[k] + members[k + 1])
    return members if count >= 2 else members[:count]
