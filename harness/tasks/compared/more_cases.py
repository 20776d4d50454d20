"""Draws further cases from an author's source, for strengthening a suite. For staff only."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random

from harness.model.errors import AuthorError
from harness.model.evidence import spread
from harness.model.runs import Case
from harness.model.task import Session
from harness.model.values import to_text
from harness.tasks.compared import cases
from harness.tasks.compared.comparison import Example
from harness.tasks.compared.model_answer import LONGEST_ANSWER, QUICK, Model
from harness.tasks.sizes import SizedTask, rising
from harness.tasks.sources import is_generator, is_strategy
from harness.tasks.steering import Steered, Stream, from_strategy

LARGEST = 2000  # size
EVERY_SIZE = 36  # above this, larger sizes rise by steps
LARGER_EVERY = 16  # rounds
BEYOND, OF_EACH_SIZE = 64, 16  # the largest size, and the draws, where the usual cases are few
# Costs are in microseconds, as measured once, so that they do not depend on the machine.
PER_BATCH, PER_CASE, PER_PROGRAM, PER_STEP, PER_CHARACTER = 400, 18, 120, 0.25, 0.15
GENERATOR_COSTS, STRATEGY_COSTS = (8, 0.5), (50, 4)  # of a draw, and of each of its characters
BATCH, LARGER_BATCH = 20_000, 1_000  # each larger size has a batch of its own
MOST_IN_VAIN = 500_000  # on drawing only known cases, after which there are taken to be no more
MOST_SECONDS = 10  # of drawing, for a source that is far slower than that


class Supply:
    """It gives only what the author's own generator or strategy does."""

    def __init__(self, model: Model, known: Sequence[Example], rng: Random) -> None:
        self.model, self.task, self.known, self.rng = model, model.task, known, rng
        self.loading = model.session.ask(known[:1], model.options)[0].loading
        # Importing can cost far more than a case, so it is done once if the model keeps nothing.
        options, few = replace(model.options, terse=True, reuse_modules=True), spread(known, 50)
        runs = self.task.run(model.session, [*few, *few], options)
        keeps = any(run.fault or sum(run.reply.steps) != run.case.model_steps for run in runs)
        self.options = replace(options, reuse_modules=not keeps)
        self._seen = {to_text(example.data) for example in known}
        self._seconds = 0.0
        self._in_vain = 0.0  # the cost of the draws since the last new case

    def cost(self, batch: Sequence[Case]) -> float:
        imports = 1 if self.options.reuse_modules else len(batch)
        steps = sum(case.model_steps for case in batch) + imports * self.loading
        characters = len(to_text([(case.data, case.key) for case in batch]))
        each = len(batch) * (PER_PROGRAM if self.task.RUNS_AS_MAIN else PER_CASE)
        return PER_BATCH + each + PER_STEP * steps + PER_CHARACTER * characters

    def batches(
        self, session: Session, constants: Sequence[object], must_grow: bool
    ) -> Iterator[tuple[list[Case], float]]:
        self.model.session, task = session, self.task
        if not callable(task.source) and not is_strategy(task.source):
            return
        usual = sorted({each.size for each in self.known}) if is_generator(task.source) else [0]
        # An author who gives `size` may have promised it, so only unrun code overrules that.
        grows = is_generator(task.source) and (must_grow or task.size == SizedTask.size)
        larger = _larger_sizes(task.size, constants) if grows else []
        streams = {
            size: Stream(task.source, Steered(self.rng.random(), constants), size)
            for size in (*usual, *larger)
        }
        # A case far costlier than the others would be too much for right but slower code.
        cap = 2 * max(each.model_steps for each in self.known) + 100
        cap = max(cap, self.loading, QUICK * must_grow)
        mean = self.cost(self.known) / len(self.known)
        for turn in count():
            for stream in streams.values():
                stream.rng.is_on = turn in (0, 1) or turn % 3 == 0
            each = max(1, int(BATCH / mean / len(usual)))
            yield self._batch([streams[size] for size in usual], each, cap)
            if turn % LARGER_EVERY == 0:
                yield from self._larger(streams, larger, mean)
            has_ended = all(streams[size].has_ended for size in (*usual, *larger))
            if has_ended or self._in_vain > MOST_IN_VAIN or self._seconds > MOST_SECONDS:
                return

    def beyond(self) -> list[Case]:
        """Cases of the next sizes up, which cost the model little more than the usual ones."""
        cap = 2 * max(each.model_steps for each in self.known) + 1000
        found: list[Case] = []
        for size in range(self.task.size + 1, BEYOND + 1):
            stream = Stream(self.task.source, Steered(self.rng.random(), ()), size)
            stream.rng.is_on = False
            found += self._batch([stream], OF_EACH_SIZE, max(cap, self.loading))[0]
            if stream.has_failed or self.model.wasted:
                break
        return [*filter(self.is_fit, found)]

    def _larger(
        self, streams: dict[int, Stream], sizes: list[int], mean: float
    ) -> Iterator[tuple[list[Case], float]]:
        """Drops the sizes from the first that is beyond the model or the generator."""
        for place, size in enumerate(sizes):
            found, cost = self._batch([streams[size]], max(2, int(LARGER_BATCH / mean)), QUICK)
            yield found, cost
            mean = self.cost(found) / len(found) if found else mean
            is_beyond = streams[size].has_failed or (self.model.wasted and not found)
            if is_beyond or any(len(case.order) > LONGEST_ANSWER / 4 for case in found):
                del sizes[place + 1 - bool(is_beyond) :]
                return

    def _batch(self, streams: Sequence[Stream], each: int, cap: int) -> tuple[list[Case], float]:
        task, began = self.task, time.process_time()
        per_draw, per_character = STRATEGY_COSTS if is_strategy(task.source) else GENERATOR_COSTS
        new: list[cases.Drawn] = []
        cost = 0.0
        for stream in streams:
            if is_strategy(task.source):
                offered = from_strategy(task.source, stream.rng, each)
            else:
                offered = stream.take(each)
            for case in offered:
                try:
                    data = cases.encoded(case, task.shape, task.source)
                except AuthorError:
                    continue
                cost += per_draw + per_character * len(text := to_text(data))
                if text not in self._seen and len(text) < LONGEST_ANSWER:
                    self._seen.add(text)
                    size = len(text).bit_length() if is_strategy(task.source) else stream.size
                    new.append((size, data))
        self._seconds += time.process_time() - began
        self._in_vain = 0 if new else self._in_vain + cost
        found = self.model.solve_quickly(new, cap, self.options.reuse_modules)
        return [*found], cost + len(streams) * per_draw + self.model.wasted * PER_STEP

    def is_fit(self, case: Case) -> bool:
        return self.model.is_fit(case)


def _larger_sizes(size: int, constants: Sequence[object]) -> list[int]:
    """The model's own numbers are among them, since it may change its method at one."""
    named = [each for each in constants if type(each) is int]
    sizes = {*range(EVERY_SIZE), *rising(max(size, EVERY_SIZE), LARGEST), *named}
    return sorted(each for each in sizes if size < each <= LARGEST)
