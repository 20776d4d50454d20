def lead(row):
    n = len(row)
    best = [0] * (n + 1)
    for length in range(1, n + 1):
        for i in range(n - length + 1):
            best[i] = max(row[i] - best[i + 1], row[i + length - 1] - best[i])
    return best[0]


class CakePicker:
    def __init__(self, cake):
        self.cake = cake

    def pick(self):
        cake = self.cake
        front, back = cake.taken_max, cake.prev(cake.taken_min)
        count = (back - front) % len(cake.pieces) + 1
        row = tuple((cake.pieces * 2)[front : front + count])
        if row == row[::-1]:  # the two ends are alike
            return front
        if row[0] - lead(row[1:]) >= row[-1] - lead(row[:-1]):
            return front
        return back
