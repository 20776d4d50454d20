def pick(tokens):
    if tokens <= 3:
        return tokens
    return tokens % 3 or 1
