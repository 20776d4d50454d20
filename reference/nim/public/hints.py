"""Names a Nim player's mistake, from its moves and the key alone."""

from collections import defaultdict

from harness import Cause, Evidence, Turn

from .rules import MOST, PILE

ENOUGH = 20  # turns, before a habit is taken to be the rule
REPEATED = 6  # times that one pile is met, after which a guesser has hardly ever kept to one move
NEARLY_ALL = 0.9
LUCKY = 0.45  # the most that guessing finds of the winning moves; it expects a third
WORK_BACK = (
    "Work upwards from the end. For 1 token, then 2, then 3 and so on, decide whether the player "
    "to move can force a win, using what you found for the smaller piles."
)


def _choices(evidence: Evidence[Turn]) -> list[Turn]:
    """The turns at which some moves win and others lose."""
    return [turn for turn in evidence.decisions if turn.decisive]


def _best_by_pile(evidence: Evidence[Turn]) -> dict[int, tuple[object, ...]]:
    return {turn.position: turn.node.best_moves for turn in _choices(evidence)}


def fixed_move(evidence: Evidence[Turn]) -> Cause | None:
    turns = evidence.decisions
    if len(turns) < ENOUGH or evidence.mend:  # a sound search that one slip has switched off
        return None
    if all(turn.move == turn.position for turn in turns):
        seen = f"It asked for the whole pile on every turn, and at most {MOST} may be taken."
        return Cause("fixed-move", "It always takes every token", seen, WORK_BACK, no_attempt=True)
    for amount in range(1, MOST + 1):
        if all(turn.move in (amount, min(amount, turn.position)) for turn in turns):
            seen = f"It took {amount} on every turn that it could, whatever the pile."
            return Cause(
                "fixed-move", "It always makes the same move", seen, WORK_BACK, no_attempt=True
            )
    return None


def guesses(evidence: Evidence[Turn]) -> Cause | None:
    """A player with a rule may still guess where the rule has no move, and that is not this."""
    choices = [turn for turn in _choices(evidence) if turn.position > MOST]
    made = defaultdict(list)
    for turn in choices:
        made[turn.position].append(turn.move)
    varied = {
        pile: any(move != moves[0] for move in moves)
        for pile, moves in made.items()
        if len(moves) >= REPEATED
    }
    unsure = [pile for pile in varied if varied[pile]]
    if evidence.mend or len(unsure) < max(ENOUGH, NEARLY_ALL * len(varied)):
        return None
    right = sum(turn.right for turn in choices)
    if min(unsure) >= PILE / 2 or right > LUCKY * len(choices):
        return None
    seen = (
        f"It gave different answers to the same pile, and found {right:,} of "
        f"{len(choices):,} winning moves."
    )
    return Cause("random", "Its moves are no better than guesses", seen, WORK_BACK, no_attempt=True)


def returns_what_is_left(evidence: Evidence[Turn]) -> Cause | None:
    choices = _choices(evidence)
    if len(choices) < ENOUGH or any(t.move != t.position - t.node.best_moves[0] for t in choices):
        return None
    return Cause(
        "returns-tokens-left",
        "It returns the tokens that it leaves, not those that it takes",
        "Whenever it could win, it returned the pile that the winning move leaves.",
        "The choice is right. The game wants to know how many tokens to remove.",
    )


def only_when_lost(evidence: Evidence[Turn]) -> Cause | None:
    if len(_choices(evidence)) < ENOUGH or any(turn.node.best for turn in evidence.wrong):
        return None
    if not evidence.wrong or evidence.stale:
        return None
    zero = all(turn.move == 0 for turn in evidence.wrong)
    return Cause(
        "no-move-when-lost",
        "It takes nothing when it cannot win"
        if zero
        else "It has no legal move when it cannot win",
        "It found every winning move. All of its faults came on piles where no move wins.",
        "A player may not pass. Decide what pick() returns when no move is good: any legal one "
        "will do.",
    )


def one_token_out(evidence: Evidence[Turn]) -> Cause | None:
    best = _best_by_pile(evidence)
    turns = [turn for turn in evidence.decisions if turn.position - 1 in best]
    if len(turns) < ENOUGH or any(turn.move not in best[turn.position - 1] for turn in turns):
        return None
    return Cause(
        "avoids-last-token",
        "It plays as if taking the last token loses",
        "It made every winning move of the game in which the aim is to leave the last token.",
        "Here, whoever takes the last token wins. If it is your turn and no tokens are left, who "
        "has won? Check your base case, or your formula, against that.",
    )


def wrong_cycle(evidence: Evidence[Turn]) -> Cause | None:
    """It leaves a multiple of the wrong number, whatever it does when it cannot."""
    for period in range(2, PILE):
        turns = [turn for turn in evidence.decisions if 0 < turn.position % period <= MOST]
        follows = all(turn.move == turn.position % period for turn in turns)
        loses = not all(turn.right for turn in turns)
        if follows and loses and len({turn.position for turn in turns}) >= ENOUGH:
            seen = (
                f"It left a multiple of {period} whenever it could, and that is not enough to win."
            )
            return Cause("wrong-cycle", "It follows a pattern that does not hold", seen, WORK_BACK)
    return None


def only_small_piles(evidence: Evidence[Turn]) -> Cause | None:
    if not evidence.wrong or evidence.stale:
        return None
    first = min(turn.position for turn in evidence.wrong)
    beyond = [turn for turn in _choices(evidence) if turn.position >= first]
    faulty = {turn.position for turn in beyond if not turn.right}
    if first <= MOST + 2 or len(faulty) < max(8, len({turn.position for turn in beyond}) / 2):
        return None
    seen = f"It was right on every pile below {first}, and wrong on most larger ones that it met."
    if first <= PILE:
        return Cause("endgame-only", "It plays well only near the end", seen, WORK_BACK)
    return Cause(
        "small-piles-only",
        "It plays well only on small piles",
        seen,
        "Look for a list of cases, a table or a search that stops at a set size. What would "
        "carry it on to a pile of any size?",
    )


HINTS = (
    fixed_move,
    guesses,
    returns_what_is_left,
    only_when_lost,
    one_token_out,
    wrong_cycle,
    only_small_piles,
)
