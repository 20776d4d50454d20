from harness import Rules, Seat

LINES = [[*map(int, line)] for line in "012 345 678 036 147 258 048 246".split()]

def won(case, board):
    return int(any(board[a] == board[b] == board[c] != "." for a, b, c in LINES))

def moves(case, board):
    return [] if won(case, board) else [divmod(n, 3) for n in range(9) if board[n] == "."]

def after(case, board, move):
    at = 3 * move[0] + move[1]
    return board[:at] + "OX"[board.count(".") % 2] + board[at + 1 :]

RULES = Rules(str, moves, after, outcome=won, seat=lambda student, case: Seat(student.move))
