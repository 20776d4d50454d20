"""Names the mistakes that show in a picker's moves alone, with no solver to compare it with."""

from collections.abc import Callable, Iterator

from harness import Cause, Evidence, Turn

from .rules import CHANGES_CAKE, row

ENOUGH = 40  # turns, before a habit is taken to be the rule
LONG_ROW = 9  # pieces; on shorter rows even a poor method is seldom wrong
FEWEST_CAKES = 8  # with faults on fewer, what they share may be the traps' doing
INSIGHTS = 2  # right moves that greedy would miss, before a method is taken to be sound


def _left(turn: Turn) -> int:
    return int(turn.position[1])


def _ends(turn: Turn) -> tuple[int, int]:
    pieces = row(turn.case, turn.position)
    return pieces[0], pieces[-1]


def _best_sizes(turn: Turn) -> list[int]:
    return [turn.case[index] for index in turn.node.best_moves]


def _always(evidence: Evidence[Turn], habit: Callable[[Turn], bool]) -> bool:
    made = [turn for turn in evidence.decisions if turn.move is not None]
    return len(made) >= ENOUGH and all(type(turn.move) is int and habit(turn) for turn in made)


def greedy(evidence: Evidence[Turn]) -> Cause | None:
    if evidence.mend:  # a sound method that one slip has switched off
        return None
    chosen = [turn for turn in evidence.decisions if turn.legal]
    by_index = len(chosen) >= ENOUGH and all(t.case[t.move] == max(_ends(t)) for t in chosen)
    missed = any(not turn.right for turn in chosen)
    if not (by_index and missed) and not _always(evidence, lambda t: t.move == max(_ends(t))):
        return None
    seen = "Whenever one end was thicker than the other, it went for that end."
    if (shown := evidence.shown) and shown.legal and len(set(_ends(shown))) == 1:
        seen += " Here the ends are equally thick, and only the pieces behind them can decide."
    return Cause(
        "greedy",
        "The picker is still greedy",
        seen,
        "Taking a piece uncovers the one behind it. Judge a move by all that you can be sure of "
        "getting afterwards, and check that pick() really uses your new code.",
        no_attempt=True,
    )


def wrong_kind_of_number(evidence: Evidence[Turn]) -> Cause | None:
    """The choice is right, and the number returned for it is not its index."""

    def row_places(turn: Turn) -> set[int]:
        return {0 if i == turn.position[0] else _left(turn) - 1 for i in turn.node.best_moves}

    def from_the_other_end(turn: Turn) -> set[int]:
        return {_left(turn) - 1 - place for place in row_places(turn)}

    def last_as_minus_one(turn: Turn) -> set[int]:
        places = row_places(turn)
        return {-1 if place else 0 for place in places} | ({-1} if _left(turn) == 1 else set())

    def best_once_wrapped(turn: Turn) -> bool:
        return isinstance(turn.move, int) and turn.move % len(turn.case) in turn.node.best_moves

    if _always(evidence, lambda turn: turn.move in _best_sizes(turn)):
        return Cause(
            "returns-size",
            "It returns a thickness, not an index",
            "Every number that it returned was the thickness of a best piece.",
            "The choice is right. The game wants to know where that piece is in cake.pieces.",
        )
    for places in (row_places, from_the_other_end, last_as_minus_one):
        if _always(evidence, lambda turn: turn.move in places(turn)):  # noqa: B023
            return Cause(
                "returns-row-position",
                "It returns a place in its own row, not an index of the cake",
                "Every number that it returned was a best piece's place among those left.",
                "The choice is right. Turn that place back into an index of cake.pieces.",
            )
    if _always(evidence, best_once_wrapped) and None not in [t.move for t in evidence.wrong]:
        return Cause(
            "index-not-wrapped",
            "An index runs off the end of the cake",
            "It chose well every time, but named some pieces by an index outside the cake.",
            "The game takes only an index from 0 to the last: not -1, and not one past the end. "
            "Step round the cake with cake.prev() and cake.next().",
        )
    return None


def ends_swapped(evidence: Evidence[Turn]) -> Cause | None:
    decisive = [turn for turn in evidence.decisions if turn.decisive and turn.legal]
    if len(decisive) < ENOUGH or any(turn.right for turn in decisive):
        return None
    return Cause(
        "ends-swapped",
        "It takes the opposite end to the best one",
        f"It chose the worse end on all {len(decisive):,} turns where the ends differ in worth.",
        "Being wrong every time takes a right calculation. Check which index of the cake each "
        "end of your row stands for, and which way round the final comparison is.",
    )


def changes_cake(evidence: Evidence[Turn]) -> Cause | None:
    if evidence.failure.error != CHANGES_CAKE:
        return None
    return Cause(
        "changes-cake",
        "It changes the game's own cake",
        "The cake was not the same after pick() as before it.",
        "The picker shares its cake with the game. Try moves on a copy, or undo every one.",
    )


def _overhang(turn: Turn) -> int:
    """How far the pieces that are left run past the last index. Negative if they stop short."""
    first, count = turn.position
    return int(first + count - len(turn.case))


def _grabs(turn: Turn) -> bool:
    return max(_ends(turn)) - min(_ends(turn)) >= 2 and max(_ends(turn)) not in _best_sizes(turn)


Condition = tuple[Callable[[Turn], bool], str, str, str]  # its test, label, words and hint

LAST_PIECE: Condition = (
    lambda turn: _left(turn) == 1,
    "last-piece",
    "on the last piece",
    "With one piece left, both ends are the same piece. Follow your code through that case.",
)
FIRST_MOVE: Condition = (
    lambda turn: turn.turn == 0,
    "first-move",
    "on its first move",
    "On the first move the row is at its longest, the gap is one piece wide, and nothing has been "
    "worked out before. Check that your code is ready for each of those.",
)
AT_ANY_LENGTH: tuple[Condition, ...] = (
    (
        lambda turn: _ends(turn)[0] == _ends(turn)[1] and _left(turn) > 1,
        "equal-ends",
        "when the two ends are equally thick",
        "Equal ends uncover different pieces, so they need not be worth the same. Tell the ends "
        "apart by their index, not by their thickness.",
    ),
    (
        _grabs,
        "grabs-thick-end",
        "when an end that is thicker by 2 or more is the wrong one",
        "No difference between the ends is large enough to decide by itself. Look for a shortcut.",
    ),
    (
        lambda turn: _overhang(turn) < 0,
        "gap-wraps",
        "when the gap reaches the last index, or wraps past it",
        "Print the pieces that you think are left when taken_min is greater than taken_max. The "
        "gap includes taken_min, and stops just before taken_max.",
    ),
    (
        lambda turn: _overhang(turn) >= 0,
        "row-wraps",
        "when the pieces that are left reach the last index, or wrap past it",
        "Print the pieces that you think are left when taken_min is less than taken_max. They run "
        "from taken_max, round past the last index, to just before taken_min.",
    ),
)


def _conditions_met(evidence: Evidence[Turn]) -> Iterator[Condition]:
    for each in AT_ANY_LENGTH:
        if all(each[0](turn) != turn.right for turn in evidence.decisions):
            yield each  # it tells every fault from every right move, so nothing fits better
            return
    lengths = {_left(turn) for turn in evidence.wrong}
    least = min(lengths)
    # With faults at one length only, smaller cakes showed none, so the length is what matters.
    if len(lengths) > 1 and evidence.only_when(FIRST_MOVE[0]):
        yield FIRST_MOVE
    elif evidence.only_when(LAST_PIECE[0]):
        yield LAST_PIECE
    elif least >= LONG_ROW and evidence.only_when(lambda turn: _left(turn) >= least):
        yield (
            lambda turn: _left(turn) >= least,
            "long-rows",
            f"with {least} or more pieces left",
            "Shorter rows were right. Look for a limit, a cut-off or a loop that stops too soon.",
        )
    # Long rows nearly always wrap, so each fault is compared with rows of its own length.
    yield from (each for each in AT_ANY_LENGTH if evidence.only_when(each[0], among=_left))


def only_sometimes(evidence: Evidence[Turn]) -> Cause | None:
    """A fault that ends most games early can hide a poor method, so a good one must be seen."""
    if evidence.stale or len({turn.case for turn in evidence.wrong}) < FEWEST_CAKES:
        return None
    met = list(_conditions_met(evidence))
    if len(met) != 1:
        return None
    ((condition, label, when, hint),) = met
    # A slip at the last index itself is no fault of wrapping, and the picture would show none.
    at_the_edge = all(_overhang(t) == 0 or t.position[0] == 0 for t in evidence.wrong)
    if at_the_edge and label in ("gap-wraps", "row-wraps"):
        return None
    found = [turn for turn in evidence.decisions if turn.right and turn.decisive]
    insights = [turn for turn in found if turn.case[turn.move] < max(_ends(turn))]
    if sum(not condition(turn) for turn in insights) < INSIGHTS:
        return None
    seen = f"All {len(evidence.wrong):,} of its faults came {when}, and no other turn had one."
    return Cause(label, f"It goes wrong only {when}", seen, hint)


HINTS = (greedy, wrong_kind_of_number, ends_swapped, changes_cake, only_sometimes)
