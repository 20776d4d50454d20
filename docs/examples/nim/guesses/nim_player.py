import random


def pick(tokens):
    return random.randint(1, min(3, tokens))
