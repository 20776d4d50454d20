import cake

class CakePicker:
    def __init__(self, cake):
        self.cake = cake

    def mine(self, i, j):
        if i > j:
            return 0
        if (i, j) not in self.memo:
            self.memo[(i, j)] = max(self.row[i] + self.theirs(i + 1, j),
                                    self.row[j] + self.theirs(i, j - 1))
        return self.memo[(i, j)]

    def theirs(self, i, j):
        if i > j:
            return 0
        return min(self.mine(i + 1, j), self.mine(i, j - 1))

    def pick(self):
        c = self.cake
        n = len(c.pieces)
        order = [(c.taken_max + k) % n for k in range(n)]
        order = [k for k in order if not c.is_taken(k)]
        self.row = [c.pieces[k] for k in order]
        self.memo = {}
        last = len(order) - 1
        front = self.row[0] + self.theirs(1, last)
        back = self.row[last] + self.theirs(0, last - 1)
        return order[0] if front > back else order[last]


sizes = [int(size) for size in input("Thicknesses: ").split()]
demo = cake.Cake(sizes)
demo.take_piece(0)
print(CakePicker(demo).pick())
