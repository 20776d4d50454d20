"""Draws the ever larger cases on which growth is measured. For staff only."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.model.assignment import BOUNDS
from harness.model.errors import AuthorError
from harness.model.runs import Run, Rung, RunOptions, Suite
from harness.model.task import SuiteContext
from harness.model.values import to_text
from harness.model.words import brief
from harness.tasks.compared import cases, early_exit
from harness.tasks.compared.comparison import Comparison
from harness.tasks.compared.model_answer import Model
from harness.tasks.sizes import CASES_PER_RUNG, FEWEST_RUNGS
from harness.tasks.sources import is_generator

LADDER_TOP = 100  # the ladder goes up to this size, or further
COUNTED_SIZES = (16, 64, 256, 1024, 4096)
TIMED_SIZES = (64, 256, 1024, 4096, 16_384, 65_536)
# Each list of sizes ends where the next would cost the model more effort than this, or be longer.
MOST_EFFORT, MOST_BYTES = 1_000_000, 1_000_000
LARGEST_ITEMISED = 256
CASES_COUNTED = 8  # of each size, since a random argument can make a case cheap


def with_growth(suite: Suite, task: Comparison, context: SuiteContext, model: Model) -> Suite:
    generator = task.growth_cases or task.source
    if not is_generator(generator):
        raise AuthorError(
            "`efficient` needs cases of growing size. Give a generator function (rng, size) as "
            "the cases or as growth_cases=, or set efficient=0."
        )

    work: dict[int, float] = {}  # of the model on the counted sizes, as far as it is itemised

    def rungs(sizes: Sequence[int], count: int, secret: bool) -> Iterator[Rung]:
        lengths: list[int] = []
        efforts: list[float] = []
        for size in sizes:
            if _next(lengths) > MOST_BYTES or _next(efforts) > MOST_EFFORT:
                return
            # Itemising is slow, so on the largest cases the effort is taken to go on as before.
            options = RunOptions(MOST_EFFORT, raise_limits=True, itemised=size <= LARGEST_ITEMISED)
            model.rng = rng = context.random(f"growth/{size}", secret)
            if drawn := cases.of_size(generator, task.shape, rng, size, count):
                try:
                    found = model.attempt([(size, data) for data in drawn], options)
                except AuthorError:  # such as recursion too deep: the model's reach ends here
                    return
                if isinstance(found, Run):
                    return
                lengths.append(len(to_text([[each.data, each.key] for each in found[:3]])))
                efforts.append(
                    model.effort if options.itemised else max(model.effort, _next(efforts))
                )
                if options.itemised and count == CASES_COUNTED:
                    work[size] = model.work
                yield Rung(size, found)

    sizes = task.ladder_sizes(at_least=LADDER_TOP)
    ladder = list(rungs(sizes, CASES_PER_RUNG, secret=False))
    if len(ladder) < FEWEST_RUNGS:
        raise AuthorError(
            f"growth cannot be measured: of the sizes {brief(str(list(sizes)))}, the model answer "
            f"finishes only {len(ladder)}. Give smaller ones as growth_sizes=, or set efficient=0.",
            generator,
        )
    if (bound := BOUNDS[str(context.within)]) is None:
        above = [rung.size for rung in ladder if rung.size <= 4 * task.size][-1:]
        large = [rung.cases[0] for rung in rungs(above, 1, secret=True)]
        return replace(suite, ladder=ladder, large=large)
    counted = list(rungs(COUNTED_SIZES, CASES_COUNTED, secret=False))
    if bound:
        early_exit.check_work(model, suite.cases, work, counted, bound)
    if bound and not task.growth_cases:
        early_exit.check_answers(model, suite.cases, counted)
    timed = list(rungs([n for n in TIMED_SIZES if n <= task.largest_timed], 1, secret=True))
    return replace(suite, ladder=ladder, counted=counted, timed=timed)


def _next(amounts: Sequence[float]) -> float:
    """If they go on rising by the same factor. The first few are too small to tell."""
    return amounts[-1] ** 2 / amounts[-2] if len(amounts) > 2 else 0
