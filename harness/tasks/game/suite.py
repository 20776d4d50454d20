"""Sets a game's suite from the author's cases. For staff only."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from random import Random
from typing import Any

from harness.model.errors import AuthorError
from harness.model.runs import MOST_CAP, Case, Rung, RunOptions, Suite
from harness.model.task import SuiteContext
from harness.model.values import decode, encode, first_opaque
from harness.tasks.budget import model_cap, step_cap
from harness.tasks.game import validation
from harness.tasks.game.key import GameCase
from harness.tasks.game.options import GameOptions
from harness.tasks.game.referee import Referee
from harness.tasks.game.rules import Setup, frozen
from harness.tasks.game.search import TooLarge, make_key
from harness.tasks.game.turns import Turn, score, turns_of
from harness.tasks.sizes import CASES_PER_RUNG, FEWEST_RUNGS, rising
from harness.tasks.sources import asked, examples, is_strategy

STARTERS_STEPS, MOST_SLIPS = 5_000_000, 200  # after which enough of the starter has been seen
LIKE_GUESSING = 0.2  # how far its share of best moves may be from that of guessing

OPTIMAL_EVERY = 14  # one in so many of the games with no script faces the optimal opponent
EVEN = 720_720  # divisible by every number of moves up to 16, so that offsets favour none
SCRIPT_LENGTH = 19  # a random opponent's choices, which repeat in a longer game
SMALL_GAMES = 120  # of each smaller size
FRESH_GAMES = 60  # to confirm a mend
DRAWN_GAMES = 200  # from a Hypothesis strategy


def set_suite(game: GameOptions, context: SuiteContext) -> Suite:
    """It has games enough for `context.moves` of the student's."""
    maker = _Maker(game, context)
    cases = maker.games("games", context.moves)
    suite = Suite(game.size, cases, fresh=cache(maker.fresh), needs_solver=True)
    validation.check_solver(game.rules, game.solve, cases[0])
    _try_wording(game, cases[0])
    with context.open_model() as session:
        options = RunOptions(model_cap(game), most_answers=1)
        model = max(run.steps for run in game.run(session, suite.cases[:2], options))
    suite = replace(
        suite,
        cap=step_cap(game, MOST_CAP, model),
        variants=maker.extras(game.variants),
        abilities=maker.extras(game.abilities),
        details={"starters_slips": _starters_slips(game, context, cases)},
    )
    if len(ladder := maker.ladder()) >= FEWEST_RUNGS:
        return _with_sizes(suite, game, maker, ladder)
    if context.within:
        raise AuthorError(
            "`efficient` needs games of growing size. Give a generator function (rng, size) as "
            "the cases, and solve= if they are too large to search. Or set efficient=0."
        )
    # With no smaller cases, code that is too slow is judged from part-way through each game.
    longest = 2 * max(validation.fewest_turns(game.rules, case) for case in cases[:8])
    lefts = sorted({max(1, longest * eighth // 8) for eighth in range(1, 8)} | {longest - 1} - {0})
    small = cache(lambda left: maker.part_played(suite.cases, longest - left))
    return replace(suite, size=0, small_sizes=lefts, small=small)


def _starters_slips(game: GameOptions, context: SuiteContext, cases: Sequence[Case]) -> list[str]:
    """Where it goes wrong, if it is a player with a bug. One that plays as guessing would, or as
    grabbing the most points would, is only a blank to fill in."""
    played, steps, slips = list[Turn](), 0, 0
    with context.open_starter() as session:
        for case in cases:
            run = Referee(session, game.rules).play(case, RunOptions(STARTERS_STEPS))
            if run.fatal or steps > STARTERS_STEPS or slips > MOST_SLIPS:
                break
            played += turns_of(game.rules, [run])
            steps, slips = steps + run.steps, slips + len(run.slips)
    found = score(game.rules, [turn for turn in played if turn.legal])
    is_blank = abs(found.right - found.baseline * found.tried) <= LIKE_GUESSING * found.tried
    return [] if is_blank else sorted({turn.place for turn in played if not turn.right})


def _with_sizes(suite: Suite, game: GameOptions, maker: "_Maker", ladder: list[Rung]) -> Suite:
    usual = sorted({*range(1, 9), *rising(4, game.size)})
    sizes = []
    for size in game.small_sizes or [size for size in usual if size < game.size]:
        cases = maker.sized("small", game.cases, size, CASES_PER_RUNG)
        sizes += [size] if cases else []
        for case in cases:
            validation.check_solver(game.rules, game.solve, case)
    above = [rung.size for rung in ladder if rung.size > 1.5 * game.size][:1]
    hard = game.growth_cases or game.cases
    return replace(
        suite,
        ladder=ladder,
        large=[case for size in above for case in maker.sized("large", hard, size, 1)],
        small_sizes=sizes,
        small=cache(lambda size: maker.sized("small", game.cases, size, SMALL_GAMES)),
    )


class _Maker:
    def __init__(self, game: GameOptions, context: SuiteContext) -> None:
        self.game, self.context = game, context
        self._keys: dict[str, Any] = {}  # a searched game is solved once, however often it is set

    def games(self, purpose: str, moves: int) -> list[GameCase]:
        """All of a list is played, and again with other opponents if that is too few moves."""
        rng, size, found = self.context.random(f"{purpose}/{self.game.size}"), self.game.size, []
        offered = self._asked(self.game.cases, rng, size)
        listed, again = len(offered) if isinstance(offered, Sequence) else 0, list[Any]()

        def remembered() -> Iterator[Any]:
            for item in offered:
                if not isinstance(item, Setup) or item.script is None:
                    again.append(item)
                yield item
            yield from cycle(again)

        for case in self._cases(rng, remembered(), size):
            found.append(case)
            moves -= validation.fewest_turns(self.game.rules, case)
            if moves <= 0 and len(found) >= listed:
                break
        if not found:
            raise AuthorError(f"there is no case of size {size}. Give one.", self.game.cases)
        if listed and not callable(self.game.cases):
            # The code's cost is measured on the first game, and opening the game costs the most.
            found.insert(0, found.pop(max(range(listed), key=lambda n: found[n].student_starts)))
        return found

    def fresh(self) -> list[GameCase]:
        return self.games("fresh", self.context.moves // 4)[-FRESH_GAMES:]

    def sized(
        self, purpose: str, cases: Any, size: int, count: int, secret: bool = True
    ) -> list[GameCase]:
        rng = self.context.random(f"{purpose}/{size}", secret)
        return list(islice(self._cases(rng, self._asked(cases, rng, size), size), count))

    def extras(self, makers: Mapping[str, Callable[[Random], Any]]) -> dict[str, list[GameCase]]:
        rngs = {name: self.context.random(name) for name in makers}
        return {name: list(self._cases(rng, makers[name](rng), 0)) for name, rng in rngs.items()}

    def ladder(self) -> list[Rung]:
        game, hard = self.game, self.game.growth_cases or self.game.cases
        sizes = game.ladder_sizes()
        if not callable(hard):
            return []
        ends = [[*islice(self._asked(hard, Random(0), n), 5)] for n in (sizes[0], sizes[-1])]
        rungs = []
        for size in sizes if ends[0] != ends[1] else ():  # or the cases ignore the size
            cases = self.sized("growth", hard, size, CASES_PER_RUNG, secret=False)
            try:
                for case in cases if game.solve is None else ():
                    case.key[game.rules.start(case.data)]
            except TooLarge:
                break
            rungs += [Rung(size, cases)] if cases else []
        return rungs

    def part_played(self, cases: Sequence[Any], plies: int) -> list[GameCase]:
        """With best moves made for the student, among the first `plies`."""
        found, rng = [], self.context.random(f"forced/{plies}")
        for case in islice((case for case in cases if case.script), SMALL_GAMES):
            position, offsets, choice = self.game.rules.start(case.data), cycle(case.script), 0
            forced = []
            for ply in range(plies):
                if not (node := case.key[position]).moves:
                    break
                if (ply % 2 == 0) == case.student_starts:
                    forced.append(move := rng.choice(node.best_moves))
                    choice = node.moves.index(move)
                else:
                    choice = (next(offsets) + choice) % len(node.moves)
                position = node.nexts[choice]
            found.append(replace(case, forced=tuple(forced)))
        return sorted(found, key=lambda case: len(case.forced)) or list(cases[:1])

    def _asked(self, cases: Any, rng: Random, size: int) -> Iterable[Any]:
        if is_strategy(cases):
            return examples(cases, rng, DRAWN_GAMES)
        return asked(cases, rng, size) if callable(cases) else list(cases)

    def _cases(self, rng: Random, offered: Iterable[Any], size: int) -> Iterator[GameCase]:
        unscripted = 0
        for item in offered:
            setup = item if isinstance(item, Setup) else Setup(item)
            data, script = frozen(setup.case), setup.script
            if thing := first_opaque(decode(encode(data))):
                message = f"a case holds a {thing.description}. Use numbers, strings and tuples."
                raise AuthorError(message, self.game.cases)
            if script is None:
                unscripted += 1
                # Not the first game: cost is measured on it, which is best done with a script.
                if unscripted % OPTIMAL_EVERY != 2:
                    script = [rng.randrange(EVEN * 32) for _ in range(SCRIPT_LENGTH)]
            seed = int.from_bytes(hashlib.sha256(rng.randbytes(16)).digest()[:4])
            script = None if script is None else tuple(script)
            yield GameCase(
                data,
                self._key(data),
                size,
                seed,
                script=script,
                student_starts=setup.student_starts,
            )

    def _key(self, data: Any) -> Any:
        if (name := repr(data)) not in self._keys:
            self._keys[name] = make_key(self.game.rules, self.game.solve, data)
        return self._keys[name]


def _try_wording(game: GameOptions, case: GameCase) -> None:
    """Call what the pages will, so that a fault in it shows before anyone is marked."""
    node = case.key[position := game.rules.start(case.data)]
    game.position_text(case.data, position)
    game.worth_text(node.best)
    if game.paste:
        game.paste(case.data, (), True)
    if game.withhold:
        game.withhold(case.data, position, node.best)
    for move in node.moves[:1]:
        game.move_text(case.data, position, move)
        if game.draw:
            game.draw(case.data, (), move, node.best_moves)
