from functools import cache

LINES = [[*map(int, line)] for line in "012 345 678 036 147 258 048 246".split()]

def options(board):
    mark = "OX"[board.count(".") % 2]
    return [(n, board[:n] + mark + board[n + 1 :]) for n in range(9) if board[n] == "."]

@cache
def worth(board):  # to the player who has just moved
    if any(board[a] == board[b] == board[c] != "." for a, b, c in LINES):
        return 1
    return -max((worth(then) for _, then in options(board)), default=0)

def move(board):
    return divmod(max(options(board), key=lambda option: worth(option[1]))[0], 3)
