import cake

class CakePicker:
    def __init__(self, cake):
        self.cake = cake
        p = cake.pieces
        n = len(p)
        # The sizes never change so every arc can be solved up front. O(n^2)
        self.table = [[0] * n]
        for length in range(1, n):
            shorter = self.table[-1]
            line = []
            for s in range(n):
                e = (s + length - 1) % n
                line.append(max(p[s] - shorter[(s + 1) % n], p[e] - shorter[s]))
            self.table.append(line)

    def pick(self):
        c = self.cake
        a = c.taken_max
        b = c.prev(c.taken_min)
        after = self.table[(b - a) % len(c.pieces)]
        if c.pieces[a] - after[c.next(a)] > c.pieces[b] - after[a]:
            return a
        return b

print(input("Your cake? "))
