"""Lays out the growth plot: work against size on logarithmic axes, where a power is a line."""

from dataclasses import dataclass
from math import ceil, floor, log10

from harness.model.records import Cost, Growth

LEFT, RIGHT, TOP, BOTTOM = 54, 380, 20, 220
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ROUND = ("1", "10", "100", "1k", "10k", "100k", "1M", "10M", "100M")


@dataclass(frozen=True)
class Plot:
    points: list[tuple[int, int, Cost]]
    sizes: list[tuple[int, int]]  # x and the size written there
    levels: list[tuple[int, str]]  # y and the amount of work written there
    guides: list[tuple[int, int, str]]  # where each degree's line from the first point ends
    frame: tuple[int, int, int, int] = (LEFT, RIGHT, TOP, BOTTOM)


def growth_plot(growth: Growth) -> Plot | None:
    by_size = {cost.size: cost for cost in growth.costs if cost.size > 0 and cost.work > 0}
    costs = [by_size[size] for size in sorted(by_size)]
    if len(costs) < 2:
        return None
    first = costs[0]
    span = log10(costs[-1].size / first.size)
    low = floor(log10(min(cost.work for cost in costs)))
    high = max(low + 2, ceil(log10(max(cost.work for cost in costs)) + 0.1))

    def x(decades: float) -> int:
        return round(LEFT + 12 + (RIGHT - LEFT - 24) * decades / span)

    def y(decades: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (decades - low) / (high - low))

    points = [(x(log10(cost.size / first.size)), y(log10(cost.work)), cost) for cost in costs]
    sizes = [(points[0][0], first.size)]
    for across, _, cost in points:
        if across - sizes[-1][0] >= 8 * len(str(cost.size)) + 6:
            sizes.append((across, cost.size))
    levels = [
        (y(power), _ROUND[power] if power < len(_ROUND) else "10" + str(power).translate(_RAISED))
        for power in range(low, high + 1, ceil((high - low) / 6))
    ]
    guides = []
    for power, label in enumerate(("linear", "quadratic", "cubic"), 1):
        run = min(span, (high - log10(first.work)) / power)
        guides.append((x(run), y(log10(first.work) + run * power), label))
    return Plot(points, sizes, levels, guides)
