"""Draws the values of one case, for an author's generator. Drafts are written with it."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, TypeVar

Node = TypeVar("Node")

USUAL_SIZE = 12
WHOLE_RANGE = 9  # the size from which numbers use all of their range
USUAL_STEPS = 48


class Draw:
    """Make one for each case. Its values grow with `size`, and often repeat or echo each other."""

    def __init__(self, rng: Random, size: int) -> None:
        self._rng, self._size = rng, size
        self._scale = min(1, (size + 1) / (WHOLE_RANGE + 1)) * rng.choice([0.2, 0.5, 1, 1])
        self._repeats = rng.choice([0, 0.2, 0.5])  # the chance that a value echoes an earlier one
        self._numbers: list[int] = []
        self._texts: list[str] = []

    def integer(self, least: int, most: int, near: Sequence[int] = ()) -> int:
        """From `least` to `most`. It is often one of `near`, a multiple of one, or next to that."""
        rng, (low, high) = self._rng, self._range(least, most)
        if self._numbers and rng.random() < self._repeats:
            number = rng.choice(self._numbers)
        elif near and rng.random() < 0.5:
            mark = rng.choice(near)
            times = rng.choice([1, rng.randint(0, abs(high // (mark or 1)))])
            number = mark * times + rng.randint(-1, 1)
        else:
            number = rng.randint(low, high)
        self._numbers.append(number if low <= number <= high else rng.randint(low, high))
        return self._numbers[-1]

    def real(self, least: int, most: int, near: Sequence[float] = ()) -> float:
        """As `integer`. Its fraction is exact in binary, so that sums do not depend on order."""
        rng, parts = self._rng, self._rng.choice([1, 4, 64])
        if near and rng.random() < 0.4:
            number = rng.choice(near) + rng.randint(-1, 1) / parts
        else:
            number = self.integer(least, most) + rng.randrange(parts) / parts
        return float(min(most, max(least, number)))

    def _range(self, least: int, most: int) -> tuple[int, int]:
        """The part of the range that this size uses. It rises by steps, which slow code needs."""
        reach, middle = round(max(-least, most, 2) ** self._scale), min(most, max(least, 0))
        return max(least, middle - reach), min(most, middle + reach)

    def some(self, least: int = 0, near: Sequence[int] = ()) -> range:
        """A range to build a collection over. Its length is often `size`, or one of `near`."""
        rng, length = self._rng, self._size
        if near and length >= WHOLE_RANGE and rng.random() < 0.5:
            length = rng.choice(near) + rng.choice([-1, 0, 0, 1, length])
        elif length <= USUAL_SIZE and rng.random() < 0.5:
            length = rng.randint(0, length)
        return range(max(least, length))

    def few(self, least: int = 0) -> range:
        """As `some`, for a collection within a collection, or one side of a table."""
        return range(self._rng.randint(least, max(least, 1 + min(self._size, USUAL_SIZE) // 3)))

    def index(self, length: int) -> int:
        return self._rng.randrange(max(1, length))

    def span(self, length: int) -> tuple[int, int]:
        """Two indices in order, which are often the first and the last."""
        if self._rng.random() < 0.2:
            return 0, max(0, length - 1)
        one, other = self.index(length), self.index(length)
        return min(one, other), max(one, other)

    def among(self, items: Sequence[Any], other: Any) -> Any:
        """One of the items as often as the other value, as for a search."""
        return self._rng.choice(items) if items and self._rng.random() < 0.5 else other

    def optional(self, *arguments: Any) -> tuple[Any, ...]:
        """The first few, none or all."""
        return arguments[: self._rng.randint(0, len(arguments))]

    def text(
        self, *alphabets: str, like: Sequence[str] = (), least: int = 0, near: Sequence[int] = ()
    ) -> str:
        """Made of letters of the alphabets, or of one of `like`. Its length is as for `some`."""
        rng = self._rng
        chosen = rng.sample(alphabets, rng.randint(1, len(alphabets)))
        chosen = [rng.choice([each, "".join(rng.choices(each, k=2))]) for each in chosen]
        text = "".join(rng.choice(rng.choice(chosen)) for _ in self.some(least, near))
        if self._texts and rng.random() < 2 * self._repeats:
            text = self._varied(rng.choice(self._texts), text, "".join(alphabets)) or text
        elif like and self._size > 2 and rng.random() < 0.4:
            text = self._varied(rng.choice(like), text, "".join(alphabets)) or text
        elif rng.random() < 0.1:
            half = text[: (len(text) + 1) // 2]
            text = half + half[::-1][len(text) % 2 :]
        self._texts.append(text)
        return text

    def _varied(self, text: str, other: str, letters: str) -> str:
        rng, at = self._rng, self.index(len(text))
        first, last = self.span(len(text))
        swapped = text[at : at + 1].swapcase()
        return rng.choice(
            [
                text,
                text[first : last + 1],
                text[:at] + other[:1] + text[at + 1 :],
                text[:at] + other[:1] + text[at:],
                text[:at] + (swapped if swapped in letters else "") + text[at + 1 :],
                other[:first] + text + other[last:],
                "".join(rng.sample(text, len(text))),
            ]
        )

    def word(self, letters: str = "abcde") -> str:
        """A short one, such as a key. It is never empty."""
        rng = self._rng
        word = "".join(rng.choice(letters) for _ in self.few(1))
        if self._texts and rng.random() < self._repeats + 0.2:
            earlier = rng.choice(self._texts)
            varied = rng.choice([earlier, earlier, earlier[:-1], earlier + word[0]])
            word = varied if varied and set(varied) <= set(letters) else word
        self._texts.append(word)
        return word

    def graph(
        self, nodes: Sequence[Node], undirected: bool = False, acyclic: bool = False
    ) -> dict[Node, dict[Node, int]]:
        """For each node, the weight of its edge to each neighbour. No edge is a loop."""
        rng, density = self._rng, self._rng.choice([0.2, 0.4, 0.7])
        edges: dict[Node, dict[Node, int]] = {node: {} for node in nodes}
        order = rng.sample(nodes, len(nodes))
        for place, start in enumerate(order):
            for end in order[place + 1 :] if undirected or acyclic else order:
                if start != end and rng.random() < density:
                    edges[start][end] = rng.randint(1, 9)
                    if undirected:
                        edges[end][start] = edges[start][end]
        return edges

    def steps(self, *kinds: Callable[[], Any], most: int = USUAL_STEPS) -> list[Any]:
        """Steps of a script, in runs that favour some kinds, so that an object fills and empties.

        `most` is their number at size 12. One script in five may be longer than is usual.
        """
        rng, steps = self._rng, list[Any]()
        most = most if rng.random() < 0.2 else min(most, USUAL_STEPS)
        length = max(1, round(most * self._size / USUAL_SIZE * rng.uniform(0.5, 1)))
        while (left := length - len(steps)) > 0:
            weights = [0.02 + rng.random() ** 4 for _ in kinds]
            steps += [kind() for kind in rng.choices(kinds, weights, k=rng.randint(1, left))]
        return steps
