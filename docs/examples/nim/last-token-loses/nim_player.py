def can_win(tokens):
    if tokens == 0:
        return True
    return any(not can_win(tokens - take) for take in (1, 2, 3) if take <= tokens)


def pick(tokens):
    for take in (1, 2, 3):
        if take <= tokens and not can_win(tokens - take):
            return take
    return 1
