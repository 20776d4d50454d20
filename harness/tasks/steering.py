"""Draws many cases quickly, steering some random choices to the model's constants. For staff only.

Every choice stays within what was asked for, so each case is one that the source could have given.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from harness.model.errors import AuthorError
from harness.tasks.sources import blamed, hypothesis_alone

STEERED = 0.3  # of the choices
PATIENCE = 1  # processor seconds for one batch from a generator


class Steered(Random):
    """While `is_on`, a number is often a constant, an end of its range, or near the last one."""

    def __init__(self, seed: float, constants: Sequence[Any]) -> None:
        super().__init__(seed)
        self.constants, self.is_on, self._last = constants, False, 0
        self._whole = [each for each in constants if type(each) is int]
        self._numbers = [each for each in constants if type(each) in (int, float)]

    def steers(self) -> bool:
        return self.is_on and self.random() < STEERED

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        drawn = super().randrange(start, stop, step)
        if self.steers():
            allowed = range(start) if stop is None else range(start, stop, step)
            near = [allowed[0], allowed[-1], self._last + super().randrange(-1, 2)]
            drawn = super().choice([n for n in (*self._whole, *near) if n in allowed])
        self._last = drawn
        return drawn

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)  # as Python's own did until 3.14

    def choice(self, seq: Any) -> Any:
        if self.is_on and isinstance(seq, range):
            return self.randrange(seq.start, seq.stop, seq.step)
        return super().choice(seq)

    def choices(self, population: Any, weights: Any = None, **more: Any) -> list[Any]:
        if self.is_on and isinstance(population, range) and not weights and [*more] == ["k"]:
            return [self.choice(population) for _ in range(more["k"])]
        return super().choices(population, weights, **more)

    def uniform(self, a: float, b: float) -> float:
        if self.steers() and (inside := [n for n in self._numbers if a < n < b]):
            return float(super().choice(inside))
        return super().uniform(a, b)


class Stream:
    """All that a generator function gives for one size, however often it must be called."""

    def __init__(self, cases: Any, rng: Steered, size: int) -> None:
        self.cases, self.rng, self.size = cases, rng, size
        self.has_ended = self.has_failed = False
        self._items = self._calls()

    def take(self, count: int) -> list[Any]:
        taken: list[Any] = []
        try:
            with blamed(self.cases, self.size, PATIENCE):
                taken.extend(islice(self._items, count))
        except AuthorError:  # it was never meant for this size, or for so many cases
            self.has_failed, self._items = True, iter(())
        self.has_ended = len(taken) < count
        return taken

    def _calls(self) -> Iterator[Any]:
        """It ends with a call that gives nothing, or that leaves nothing to chance."""
        while True:
            before, given = self.rng.getstate(), 0
            for case in self.cases(self.rng, self.size) or ():
                given += 1
                yield case
            if not given or self.rng.getstate() == before:
                return


def from_strategy(strategy: Any, rng: Steered, count: int) -> list[Any]:
    """This goes round `@given`, whose bookkeeping takes four times as long as the drawing."""
    from unittest.mock import patch

    from hypothesis.control import BuildContext
    from hypothesis.errors import StopTest, UnsatisfiedAssumption
    from hypothesis.internal.conjecture.choice import choice_permitted
    from hypothesis.internal.conjecture.data import ConjectureData
    from hypothesis.internal.conjecture.providers import HypothesisProvider

    kinds: dict[str, Any] = {"integer": int, "float": float, "string": str}
    floats = [float(n) for n in rng.constants if type(n) is int and abs(n) < 2**53]
    constants: list[Any] = [*rng.constants, *floats]

    def constant(_: Any, choice_type: Any, constraints: Any, **__: Any) -> Any:
        if not rng.steers():
            return None
        alike = (each for each in constants if type(each) is kinds.get(choice_type))
        return rng.choice([c for c in alike if choice_permitted(c, constraints)] or [None])

    found = []
    # Unlike a subclass, `patch` raises if Hypothesis no longer has the method.
    with hypothesis_alone(), patch.object(HypothesisProvider, "_maybe_draw_constant", constant):
        for _ in range(count):
            data = ConjectureData(random=rng, provider=HypothesisProvider)
            with suppress(StopTest, UnsatisfiedAssumption), BuildContext(data, wrapped_test=print):
                found.append(data.draw(strategy))
    return found
