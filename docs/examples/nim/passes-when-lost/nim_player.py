def pick(tokens):
    return tokens % 4
