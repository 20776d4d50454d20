"""The half of an assignment that only staff may have, and the paper that is set from it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from random import Random
from typing import Any

from harness.judge import vet
from harness.judge.paper import Key, Node, Paper, Rung, Trial
from harness.model.assignment import Diagnoser
from harness.model.functions import Calls, answer_text, call_text, make_call
from harness.model.records import Answer, Findings
from harness.model.rules import Case, Position, Rules
from harness.written.writing import Writing

OPTIMAL_EVERY = 14  # of the games with no script of their own, these face the optimal opponent
SMALL_GAMES = 120
OPINIONS = 3


@dataclass(frozen=True)
class Setup:
    """A game to set. With no script (see Trial), the opponent is random or optimal."""

    case: Case
    script: Sequence[int] | None = None
    student_starts: bool = False


# Setups, or bare cases, of a given size. The first should be as costly as any, since it prices the
# code. All of a list is played. A generator may be endless, and is read until there are enough.
Cases = Callable[[Random, int], Iterable[Setup | Case]]


@dataclass(frozen=True)
class Exam:
    key: Callable[[Case], Key]  # from `game_key` or `function_key`
    cases: Cases
    size: int  # the marks rest on cases(rng, size)
    small_sizes: Sequence[int] = ()  # for slow code and small examples; by default, from 1 up
    growth_sizes: Sequence[int] = ()  # rising by about 1.4 times, to well above `size`
    growth_cases: Cases | None = None  # if not `cases`: hard from the first move
    least: int | None = None  # shrinking stops here; by default, at the least number in any case
    valid: Callable[[Case], bool] = lambda case: True  # whether a shrunk case is a fair one
    showcase: Case = None  # one of the cases, on which the adversary would rather play
    variants: Mapping[str, Callable[[Random], Iterable[Setup]]] = field(default_factory=dict)
    abilities: Mapping[str, Callable[[Random], Iterable[Setup]]] = field(default_factory=dict)
    diagnosers: Sequence[Diagnoser] = ()
    # By part, in place of the public judge.
    judges: Mapping[str, Callable[[Writing, Findings], Answer]] = field(default_factory=dict)


class LazyKey(dict[Position, Node]):
    """Works out a position only when play reaches it."""

    def __init__(self, node: Callable[[Position], Node]) -> None:
        self._node = node

    def __missing__(self, position: Position) -> Node:
        node = self[position] = self._node(position)
        return node


def game_key(
    rules: Rules, solve: Callable[[Case], Callable[[Position, Any], int]]
) -> Callable[[Case], Key]:
    """`solve(case)(position, move)` is the points that the move guarantees from there on."""

    def key(case: Case) -> Key:
        solved = cache(lambda: solve(case))

        def node(position: Position) -> Node:
            moves, worth = tuple(rules.moves(case, position)), solved()
            worths = tuple([worth(position, move) for move in moves])
            nexts = tuple([rules.after(case, position, move) for move in moves])
            return Node(moves, worths, nexts, max(worths, default=0))

        return LazyKey(node)

    return key


def function_key(model: object) -> Callable[[Case], Key]:
    """`model` is the model answer's module, whose functions give the right answers."""

    def key(calls: Calls) -> Key:
        def node(made: int) -> Node:
            if made == 2 * len(calls):
                return Node((), (), (), 0)
            call = calls[made // 2]
            move = answer_text(make_call(model, call)) if made % 2 else call_text(call)
            return Node((move,), (0,), (made + 1,), 0)

        return LazyKey(node)

    return key


def set_paper(exam: Exam, rules: Rules, seed: int | str, moves: int) -> Paper:
    """The same seed gives the same paper. It has games enough for `moves` of the student's."""

    def chance(name: str) -> Random:
        # Hashed, so that nothing that student code sees leads back to the seed.
        return Random(hashlib.sha256(f"{seed}/{name}".encode()).digest())

    def trials(rng: Random, given: Iterable[Setup | Case]) -> Iterator[Trial]:
        unscripted = 0
        for item in given:
            setup = item if isinstance(item, Setup) else Setup(item)
            case, script = vet.as_case(setup.case, rules), setup.script
            if script is None:
                unscripted += 1
                if rules.calls or unscripted % OPTIMAL_EVERY != 2:
                    script = [rng.randrange(720), *rng.choices(range(60), k=18)]
            yield Trial(
                case,
                exam.key(case),
                None if script is None else tuple(script),
                setup.student_starts,
                int.from_bytes(hashlib.sha256(rng.randbytes(16)).digest()[:4]),
            )

    def sized(name: str, cases: Cases, size: int, count: int) -> list[Trial]:
        rng = chance(f"{name}/{size}")
        return vet.some(list(islice(trials(rng, vet.many(cases(rng, size))), count)), size)

    def extras(makers: Mapping[str, Callable[[Random], Iterable[Setup]]]) -> dict[str, list[Trial]]:
        return {name: list(trials(rng := chance(name), makers[name](rng))) for name in makers}

    vet.sizes("size", [exam.size])
    growth_sizes = vet.sizes("growth_sizes", exam.growth_sizes) or usual_sizes(exam.size)
    small_sizes = vet.sizes("small_sizes", exam.small_sizes) or [
        size for size in sorted({*range(1, 9), *usual_sizes(exam.size)}) if size < exam.size
    ]
    rng, games = chance(f"games/{exam.size}"), []
    for trial in trials(rng, given := vet.many(exam.cases(rng, exam.size))):
        games.append(trial)
        moves -= vet.fewest_turns(rules, trial)
        if moves <= 0 and not isinstance(given, Sequence):
            break
    smallest = (sized("small", exam.cases, size, OPINIONS) for size in small_sizes)
    for trial in chain(*smallest, vet.some(games, exam.size)[:1]):
        vet.solver(rules, trial)
    hard = exam.growth_cases or exam.cases
    above = [size for size in growth_sizes if size > 1.5 * exam.size]
    return Paper(
        exam.size,
        games,
        [Rung(size, sized("growth", hard, size, OPINIONS)) for size in growth_sizes],
        small_sizes,
        cache(lambda size: sized("small", exam.cases, size, SMALL_GAMES)),
        sized("large", hard, above[0], 1) if above else [],
        extras(exam.variants),
        extras(exam.abilities),
    )


def usual_sizes(size: int) -> list[int]:
    """Rising by 1.4 times, from a size that any code can manage to about three times `size`."""
    sizes = [min(4, size)]
    while sizes[-1] < 2.5 * size or len(sizes) < 6:
        sizes.append(max(sizes[-1] + 1, round(1.4 * sizes[-1])))
    return sizes
