def search(x, seq):
    return
