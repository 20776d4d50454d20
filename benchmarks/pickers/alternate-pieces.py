def lead(row):
    return abs(sum(row[::2]) - sum(row[1::2]))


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
