import random


def pick(tokens):
    return tokens % 4 or random.randint(1, 3)
