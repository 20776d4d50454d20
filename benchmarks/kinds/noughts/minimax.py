LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def won(board):
    for a, b, c in LINES:
        if board[a] != "." and board[a] == board[b] == board[c]:
            return True
    return False


def best(board, mark):
    if won(board):
        return -1, None
    top, choice = -2, None
    for at in range(9):
        if board[at] == ".":
            board[at] = mark
            worth = -best(board, "O" if mark == "X" else "X")[0]
            board[at] = "."
            if worth > top:
                top, choice = worth, at
    return (0, None) if choice is None else (top, choice)


def move(board):
    return divmod(best(list(board), "OX"[board.count(".") % 2])[1], 3)
