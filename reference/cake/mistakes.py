"""Names a mistake by making it: a flawed search is run, to see if it explains every choice.

Code may work out its own total or the other player's, so each flaw is tried from both sides.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from harness import Cause, Evidence, Turn, spread

from .public.hints import greedy
from .public.rules import Pieces, row

# How a player chooses: from the two ends' thicknesses, and the search's score after taking each.
Policy = Callable[[int, int, int, int], int]

DEEPEST = 28  # moves; a deeper search is wrong too seldom to be told from another fault
SAMPLE = 80  # wrong moves that are compared, with twice as many right ones
FEWEST_WRONG = 8
COUNTS = ((1, -1), (1, 0), (0, -1))  # the lead, the mover's own total, or the other player's


def highest(left: int, right: int, after_left: int, after_right: int) -> int:
    return max(after_left, after_right)


def lowest(left: int, right: int, after_left: int, after_right: int) -> int:
    return min(after_left, after_right)


def thicker(on_a_tie: Policy) -> Policy:
    def choose(left: int, right: int, after_left: int, after_right: int) -> int:
        if left == right:
            return on_a_tie(left, right, after_left, after_right)
        return after_left if left > right else after_right

    return choose


GREEDY = [thicker(tie) for tie in (lambda *a: a[2], lambda *a: a[3], highest, lowest)]


@dataclass(frozen=True)
class Search:
    """By default a sound one. The score is the mover's, so the other player wants it low."""

    mine: Policy = highest
    theirs: Policy = lowest
    depth: int | None = None
    counts: tuple[int, int] = COUNTS[0]  # what a unit of cake scores, taken by each player

    def scores(self, pieces: Pieces) -> tuple[int, int]:
        """For taking the left end, and the right."""

        def options(low: int, high: int, player: int) -> tuple[int, int]:
            count = self.counts[player]
            return (
                count * pieces[low] + value(low + 1, high),
                count * pieces[high] + value(low, high - 1),
            )

        @cache
        def value(low: int, high: int) -> int:
            taken = len(pieces) - (high - low + 1)
            if low > high or taken == self.depth:
                return 0
            choose = self.theirs if taken % 2 else self.mine
            return choose(pieces[low], pieces[high], *options(low, high, taken % 2))

        return options(0, len(pieces) - 1, 0)

    def explains(self, turns: Sequence[Turn]) -> bool:
        """Seeing a tie allows either move, so it must commit itself often enough."""
        committed = 0
        for turn in turns:
            left, right = self.scores(row(turn.case, turn.position))
            if left != right and (left > right) != (turn.move == turn.position[0]):
                return False
            committed += left != right
        return committed >= len(turns) / 3


GREEDY_REPLIES = [
    search
    for policy in GREEDY
    for search in (Search(theirs=policy), Search(mine=policy), Search(policy, policy))
]
# Both players work for the same one of them.
TEAMWORK = [Search(theirs=highest), Search(mine=lowest)]


def min_for_max(evidence: Evidence[Turn]) -> Cause | None:
    """The moves cannot show this: a minimum of one player's total is a maximum of the other's."""
    if not evidence.mend_replaces("min", "max"):
        return None
    return Cause(
        "min-for-max",
        "It takes a minimum where it needs a maximum",
        "With max in place of min, every move is a best move.",
        "Say in words what one stored value means and whose turn it is. Would that player choose "
        "the smaller option or the larger?",
    )


def _only_maximises(evidence: Evidence[Turn]) -> bool:
    """What tells a helpful opponent from a minimum in the wrong place, which plays the same."""
    if evidence.mend:
        return evidence.mend_replaces("max", "min")
    names = {n.id for top in evidence.syntax for n in ast.walk(top) if isinstance(n, ast.Name)}
    return "max" in names and "min" not in names


def _flaws(evidence: Evidence[Turn], turns: Sequence[Turn]) -> Iterator[tuple[str, str, str]]:
    """The label, title and hint of each that explains the turns."""
    if any(search.explains(turns) for search in GREEDY_REPLIES):
        yield (
            "assumes-greedy-opponent",
            "Its search assumes that every reply is greedy",
            "A guarantee must hold whatever the other player does, not just for one likely reply.",
        )
    if _only_maximises(evidence) and any(search.explains(turns) for search in TEAMWORK):
        yield (
            "assumes-helpful-opponent",
            "Its search assumes that the other player will help",
            "The other player wants the cake too. Which of their replies must you be ready for?",
        )
    # Most slips that leave a table empty also play like a search of two moves.
    depths = range(3 if evidence.mend else 2, DEEPEST)
    short = (Search(depth=depth, counts=counts) for depth in depths for counts in COUNTS)
    if found := next((search for search in short if search.explains(turns)), None):
        yield (
            "short-lookahead",
            f"It plays as if it saw only {found.depth} moves ahead",
            "A piece at any distance can change the best move. Check that what you work out for "
            "a position rests on the whole of the game that is left.",
        )


def flawed_search(evidence: Evidence[Turn]) -> Cause | None:
    # The adversary meets one position many times, and that is no further evidence.
    distinct = {(t.case, t.position, t.move): t for t in evidence.decisions if t.legal}
    choices = [turn for turn in distinct.values() if len(turn.node.moves) == 2]
    wrong = spread([turn for turn in choices if not turn.right], SAMPLE)
    right = spread([turn for turn in choices if turn.right and turn.decisive], 2 * SAMPLE)
    shown = evidence.shown
    if len(wrong) < FEWEST_WRONG or shown is None or not shown.legal:
        return None
    wrong += [shown] * (shown not in wrong)
    # Short rows are cheap to search, and rule most flaws out.
    turns = sorted([*wrong, *right], key=lambda turn: (turn.right, turn.position[1]))
    flaws = list(_flaws(evidence, turns))
    if len(flaws) != 1:
        return None
    ((label, title, hint),) = flaws
    seen = (
        f"A search with that flaw agrees with all {len(turns)} of its moves that were compared, "
        f"{len(wrong)} wrong ones among them."
    )
    return Cause(label, title, seen, hint)


DIAGNOSERS = (min_for_max, greedy, flawed_search)  # greedy is also a search, one move deep
