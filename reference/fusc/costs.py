"""Counts the steps that each of the four approaches takes, on two jobs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

from harness import Meter

from .cases import dense, hardest

METER = Meter()
model = METER.load(Path(__file__).with_name("fusc.py"))
APPROACHES: dict[str, Callable[[int], int]] = {
    "plain recursion": model.plain,
    "cached recursion": model.cached,
    "two at a time": lambda n: model.built(n + 1)[n],
    "kept list": lambda n: model.kept(n + 1)[n],
}
BITS = range(2, 19, 2)
COUNTS = (4, 8, 16, 32, 64, 128, 256, 512, 1024)


@dataclass(frozen=True)
class Comparison:
    title: str
    unit: str
    sizes: tuple[int, ...]
    steps: Mapping[str, list[int]]  # by approach, for each size


def compare(seed: str | None) -> tuple[Comparison, Comparison]:
    """With a seed, each n is drawn at random. Without, it is the hardest of its length."""
    rng = Random(seed)
    one = {bits: [hardest(bits) if seed is None else dense(rng, bits)] for bits in BITS}
    return (
        _comparison("One call of fusc(n)", "bits in n", one),
        _comparison("A call for each member in turn", "members", {c: range(c) for c in COUNTS}),
    )


def _comparison(title: str, unit: str, jobs: Mapping[int, Iterable[int]]) -> Comparison:
    steps = {
        name: [_steps(fusc, job) for job in jobs.values()] for name, fusc in APPROACHES.items()
    }
    return Comparison(title, unit, tuple(jobs), steps)


def _steps(fusc: Callable[[int], int], numbers: Iterable[int]) -> int:
    """From a cold start, with nothing cached or kept."""
    model.cached.cache_clear()
    del model.kept_members[2:]
    METER.start()
    for n in numbers:
        fusc(n)
    return max(1, METER.stop())
