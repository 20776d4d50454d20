"""The rules of Piece of Cake. Leave this file as it is: marking uses the course's own copy."""

import random

PIECES = 32
THINNEST = 5
THICKEST = 9


class Cake:
    """A round cake. `pieces[i]` is the thickness of piece i, whether taken or not.

    The pieces taken so far form one gap, from `taken_min` up to but not including `taken_max`,
    wrapping past the last index. Both are None on a whole cake, and equal on an empty one.
    """

    def __init__(self, pieces: list[int] | None = None) -> None:
        if pieces is None:
            pieces = [random.randint(THINNEST, THICKEST) for _ in range(PIECES)]
        self.pieces = pieces
        self.taken_min: int | None = None
        self.taken_max: int | None = None

    def prev(self, index: int) -> int:
        return (index - 1) % len(self.pieces)

    def next(self, index: int) -> int:
        return (index + 1) % len(self.pieces)

    def is_whole(self) -> bool:
        return self.taken_min is None

    def is_empty(self) -> bool:
        return self.taken_min is not None and self.taken_min == self.taken_max

    def is_taken(self, index: int) -> bool:
        if self.taken_min is None or self.taken_max is None:
            return False
        if self.taken_min < self.taken_max:
            return self.taken_min <= index < self.taken_max
        return index >= self.taken_min or index < self.taken_max

    def can_take_piece(self, index: int) -> bool:
        """The first piece may be any. After it, only the two beside the gap may be taken."""
        if self.taken_min is None:
            return 0 <= index < len(self.pieces)
        if self.taken_min == self.taken_max:
            return False
        return index == self.taken_max or index == self.prev(self.taken_min)

    def take_piece(self, index: int) -> int:
        """Take a piece and return its thickness."""
        if not self.can_take_piece(index):
            why = "the cake is empty" if self.is_empty() else "it is not beside the gap"
            raise ValueError(f"cannot take piece {index}: {why}")
        if self.taken_min is None:
            self.taken_min, self.taken_max = index, self.next(index)
        elif index == self.taken_max:
            self.taken_max = self.next(index)
        else:
            self.taken_min = index
        return self.pieces[index]
