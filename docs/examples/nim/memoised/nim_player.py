from functools import cache


def options(tokens):
    return range(1, min(3, tokens) + 1)


def is_good(tokens, take):
    return not can_win(tokens - take)


@cache
def can_win(tokens):
    return any(is_good(tokens, take) for take in options(tokens))


def pick(tokens):
    return max(options(tokens), key=lambda take: is_good(tokens, take))
