import cake


class CakePicker:
    """Maximises (my cake - your cake), which is the same as maximising my cake."""

    def __init__(self, cake):
        self.cake = cake

    def pick(self):
        start = self.cake.taken_max
        count = (self.cake.taken_min - start) % len(self.cake.pieces)
        p = (self.cake.pieces * 2)[start:start + count]

        lead = {(s, 0): 0 for s in range(count + 1)}
        for k in range(1, count):
            for s in range(count - k + 1):
                lead[s, k] = max(p[s] - lead[s + 1, k - 1],
                                 p[s + k - 1] - lead[s, k - 1])

        if p[-1] - lead[0, count - 1] >= p[0] - lead[1, count - 1]:
            return self.cake.prev(self.cake.taken_min)
        else:
            return start
input()
# second version
