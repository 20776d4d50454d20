"""The half of an assignment that only staff may have, and the paper that is set from it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from random import Random
from typing import Any

from harness.assignment import Diagnoser
from harness.checks.paper import Key, Node, Paper, Rung, Trial
from harness.findings import Answer, Findings
from harness.functions import Calls, answer_text, call_text
from harness.rules import Case, Position, Rules
from harness.written.writing import Writing

OPTIMAL_EVERY = 7  # of the games with no script of their own, these face the optimal opponent
SMALL_GAMES = 120
OPINIONS = 3


@dataclass(frozen=True)
class Setup:
    """A game to set. With no script (see Trial), the opponent is random or optimal."""

    case: Case
    script: Sequence[int] | None = None
    student_starts: bool = False


Cases = Callable[[Random, int], Iterable[Setup]]  # of a given size; it may be endless


@dataclass(frozen=True)
class Exam:
    key: Callable[[Case], Key]  # from `game_key` or `function_key`
    cases: Cases
    size: int  # the marks rest on cases(rng, size)
    small_sizes: Sequence[int]
    growth_sizes: Sequence[int]  # rising by about 1.4 times, to well above `size`
    growth_cases: Cases | None = None  # if not `cases`: hard from the first move
    least: int = 0  # shrinking lowers no number in a case below this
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
            name, *arguments = call = calls[made // 2]
            move = answer_text(getattr(model, name)(*arguments)) if made % 2 else call_text(call)
            return Node((move,), (0,), (made + 1,), 0)

        return LazyKey(node)

    return key


def set_paper(exam: Exam, rules: Rules, seed: int | str, moves: int) -> Paper:
    """The same seed gives the same paper. It has games enough for `moves` of the student's."""

    def trials(name: str, make: Callable[[Random], Iterable[Setup]]) -> Iterator[Trial]:
        # Hashed, so that nothing that student code sees leads back to the seed.
        rng = Random(hashlib.sha256(f"{seed}/{name}".encode()).digest())
        unscripted = 0
        for setup in make(rng):
            script = setup.script
            if script is None:
                unscripted += 1
                if rules.calls or unscripted % OPTIMAL_EVERY != 2:
                    script = [rng.randrange(720), *rng.choices(range(60), k=18)]
            yield Trial(
                setup.case,
                exam.key(setup.case),
                None if script is None else tuple(script),
                setup.student_starts,
                int.from_bytes(hashlib.sha256(rng.randbytes(16)).digest()[:4]),
            )

    def sized(name: str, cases: Cases, size: int, count: int | None) -> Iterator[Trial]:
        return islice(trials(f"{name}/{size}", lambda rng: cases(rng, size)), count)

    games = []
    for trial in sized("games", exam.cases, exam.size, None):
        games.append(trial)
        if (moves := moves - _turns(rules, trial)) <= 0:
            break
    hard = exam.growth_cases or exam.cases
    larger = [size for size in exam.growth_sizes if size > exam.size][:2]
    return Paper(
        exam.size,
        games,
        [Rung(size, list(sized("growth", hard, size, OPINIONS))) for size in exam.growth_sizes],
        exam.small_sizes,
        cache(lambda size: list(sized("small", exam.cases, size, SMALL_GAMES))),
        [trial for size in larger for trial in sized("large", hard, size, 1)],
        {name: list(trials(name, make)) for name, make in exam.variants.items()},
        {name: list(trials(name, make)) for name, make in exam.abilities.items()},
    )


def _turns(rules: Rules, trial: Trial) -> int:
    """How many moves the student has if both sides always make the first legal one."""
    position, plies = rules.start(trial.case), 0
    while moves := rules.moves(trial.case, position):
        position, plies = rules.after(trial.case, position, moves[0]), plies + 1
    return max(1, (plies + trial.student_starts) // 2)
