def fusc(n):
    if n < 2:
        return n
    half = n // 2
    if n % 2 == 0:
        return fusc(half)
    return fusc(half) + fusc(half + 1)


def fusc_seq(count):
    return [fusc(n) for n in range(count)]
