"""The computer player. This is the file to change, and to hand in."""

import cake


class CakePicker:
    """Built once, on the whole cake, before the first move."""

    def __init__(self, cake: cake.Cake) -> None:
        self.cake = cake  # the game's own cake, so it always shows what has been taken

    def pick(self) -> int:
        """Return the index of the piece to take. The game then takes it.

        This version is greedy: it chooses the thicker of the two pieces beside the gap.
        """
        pieces = self.cake.pieces
        if self.cake.taken_min is None or self.cake.taken_max is None:
            return pieces.index(max(pieces))  # a whole cake: any piece may be taken
        before = self.cake.prev(self.cake.taken_min)
        after = self.cake.taken_max
        return before if pieces[before] >= pieces[after] else after
