BEST = {1: 1, 2: 2, 3: 3, 5: 1, 6: 2, 7: 3, 9: 1, 10: 2, 11: 3}


def pick(tokens):
    return BEST.get(tokens, 1)
