"""Names a mistake by making it: a flawed search is run, to see if it explains every choice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from harness import Cause, Evidence, Turn, spread

from .public.hints import greedy
from .public.rules import Pieces, row

Model = Callable[[Pieces], tuple[int, int]]  # its scores for taking the first piece, and the last
Choose = Callable[[int, int], int]

DEEPEST = 28
SAMPLE = 80


def search(
    mine: Choose = max, theirs: Choose | str = min, depth: int = 1000, margin: bool = False
) -> Model:
    """Two-player search for the mover's total, or with `margin` for the mover's lead.

    `theirs` may be "first" or "last": the other player is greedy, and takes that end on a tie.
    """

    def model(pieces: Pieces) -> tuple[int, int]:
        def options(low: int, high: int, sign: int) -> tuple[int, int]:
            return sign * pieces[low] + value(low + 1, high), sign * pieces[high] + value(
                low, high - 1
            )

        @cache
        def value(low: int, high: int) -> int:
            taken = len(pieces) - (high - low + 1)
            if low > high or taken == depth:
                return 0
            if taken % 2 == 0:
                return mine(*options(low, high, 1))
            first, last = options(low, high, -margin)
            if not isinstance(theirs, str):
                return theirs(first, last)
            tie = pieces[low] == pieces[high]
            return first if pieces[low] > pieces[high] or (tie and theirs == "first") else last

        return options(0, len(pieces) - 1, 1)

    return model


def _suspects() -> Iterator[tuple[Iterable[Model], str, str, str]]:
    yield (
        [search(theirs="first"), search(theirs="last")],
        "assumes-greedy-opponent",
        "It assumes that the other player is greedy",
        "A guarantee must hold whatever the other player does, not just for one likely reply.",
    )
    yield (
        [search(theirs=max)],
        "assumes-helpful-opponent",
        "It assumes that the other player will help",
        "The other player wants the cake too. Which of their replies must you be ready for?",
    )
    yield (
        [search(mine=min), search(mine=min, theirs=max)],
        "min-for-max",
        "It takes a minimum where it needs a maximum",
        "Say in words what one stored value means and whose turn it is. Would that player choose "
        "the smaller option or the larger?",
    )
    for depth in range(2, DEEPEST):
        yield (
            [search(depth=depth, margin=True), search(depth=depth)],
            "short-lookahead",
            f"It looks only {depth} moves ahead",
            "A piece at any distance can change the best move. Look to the end of the game, and "
            "make that affordable by never solving the same position twice.",
        )


def _explains(model: Model, turns: Sequence[Turn]) -> bool:
    """A model that sees a tie allows either move, so it must commit itself often enough."""
    committed = 0
    for turn in turns:
        first, last = model(row(turn.case, turn.position))
        if first != last and (first > last) != (turn.move == turn.position[0]):
            return False
        committed += first != last
    return committed >= len(turns) / 3


def flawed_search(evidence: Evidence[Turn]) -> Cause | None:
    # The adversary meets one position many times, and that is no further evidence.
    distinct = {(turn.case, turn.position, turn.move): turn for turn in evidence.decisions}
    choices = [turn for turn in distinct.values() if turn.legal and len(turn.node.moves) == 2]
    wrong = spread([turn for turn in choices if not turn.right], SAMPLE)
    right = spread([turn for turn in choices if turn.right and turn.decisive], 2 * SAMPLE)
    if len(wrong) < 8:
        return None
    for models, label, title, hint in _suspects():
        for model in models:
            if _explains(model, wrong + right):
                seen = (
                    f"A search with that flaw agrees with all {len(wrong + right)} of its moves "
                    f"that were compared, {len(wrong)} wrong ones among them."
                )
                return Cause(label, title, seen, hint)
    return None


DIAGNOSERS = (greedy, flawed_search)  # greedy is also a search, one move deep
