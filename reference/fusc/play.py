"""Print the first 50 members of fusc, and compare what the four approaches cost."""

import argparse
from pathlib import Path

from harness import Course

from .cases import LISTED
from .costs import Comparison, compare
from .fusc import fusc_seq


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the comparison").add_argument
    add("--seed", metavar="N", help="use random numbers, not the hardest of each length")
    add("--transcript", action="store_true", help="print the tables, with no window")
    add("--screenshot", type=Path, metavar="FILE.png", help="draw the plot, with no window")


def run(args: argparse.Namespace, course: Course) -> int:
    print(f"The first {LISTED} members:")
    print(*fusc_seq(LISTED))
    comparisons = compare(args.seed)
    for comparison in comparisons:
        print(f"\n{_table(comparison)}", flush=True)
    if args.transcript and not args.screenshot:
        return 0
    from reference import screen  # this loads pygame, which the tables should not wait for

    from . import plot

    if args.screenshot:
        screen.save(plot.draw(comparisons), args.screenshot)
    elif window := screen.open_window("Fusc"):
        plot.show(plot.draw(comparisons), window)
    else:
        print("\nThere is no display for the plot. --screenshot FILE.png needs none.")
    return 0


def _table(comparison: Comparison) -> str:
    rows = zip(comparison.sizes, *comparison.steps.values(), strict=True)
    lines = [(comparison.unit, *comparison.steps), *([f"{n:,}" for n in row] for row in rows)]
    body = (f"{first:>9}" + "".join(f"{cell:>17}" for cell in rest) for first, *rest in lines)
    return "\n".join([f"{comparison.title}, in calls and turns of a loop:", *body])
