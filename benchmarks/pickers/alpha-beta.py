def lead(row, alpha=-999, beta=999):
    if not row:
        return 0
    for piece, rest in [(row[0], row[1:]), (row[-1], row[:-1])]:
        alpha = max(alpha, piece - lead(rest, piece - beta, piece - alpha))
        if alpha >= beta:
            break
    return alpha


class CakePicker:
    def __init__(self, cake):
        self.cake = cake

    def pick(self):
        cake = self.cake
        front, back = cake.taken_max, cake.prev(cake.taken_min)
        count = (back - front) % len(cake.pieces) + 1
        row = tuple((cake.pieces * 2)[front : front + count])
        if row[0] - lead(row[1:]) >= row[-1] - lead(row[:-1]):
            return front
        return back
