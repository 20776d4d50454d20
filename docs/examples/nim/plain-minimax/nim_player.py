def score(tokens, my_turn):
    if tokens == 0:
        return -1 if my_turn else 1
    scores = [score(tokens - take, not my_turn) for take in (1, 2, 3) if take <= tokens]
    return max(scores) if my_turn else min(scores)


def pick(tokens):
    legal = [take for take in (1, 2, 3) if take <= tokens]
    return max(legal, key=lambda take: score(tokens - take, False))
