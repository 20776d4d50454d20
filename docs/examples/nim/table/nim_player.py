def pick(tokens):
    wins = [False]
    for pile in range(1, tokens + 1):
        wins.append(any(not wins[pile - take] for take in (1, 2, 3) if take <= pile))
    for take in (3, 2, 1):
        if take <= tokens and not wins[tokens - take]:
            return take
    return 1
