"""Names a Nim player's mistake, from its moves and the key alone."""

from collections import defaultdict

from harness import Cause, Evidence, Turn

from .rules import MOST, PILE

ENOUGH = 20  # turns, before a habit is taken to be the rule
WORK_BACK = (
    "Work upwards from the end. For 1 token, then 2, then 3 and so on, decide whether the player "
    "to move can force a win, using what you found for the smaller piles."
)


def _choices(evidence: Evidence[Turn]) -> list[Turn]:
    """The turns at which some moves win and others lose."""
    return [turn for turn in evidence.decisions if turn.decisive]


def _best_by_pile(evidence: Evidence[Turn]) -> dict[int, tuple[object, ...]]:
    return {turn.position: turn.node.best_moves for turn in _choices(evidence)}


def _moves_by_pile(evidence: Evidence[Turn]) -> dict[int, set[object]]:
    made: dict[int, set[object]] = defaultdict(set)
    for turn in evidence.decisions:
        made[turn.position].add(turn.move)
    return dict(made)


def no_strategy(evidence: Evidence[Turn]) -> Cause | None:
    turns = evidence.decisions
    for amount in range(1, MOST + 1):
        if len(turns) >= ENOUGH and all(t.move in (amount, min(amount, t.position)) for t in turns):
            seen = f"It took {amount} on every turn that it could, whatever the pile."
            return Cause("fixed-move", "It always makes the same move", seen, WORK_BACK)
    choices = [turn for turn in _choices(evidence) if turn.position > MOST]
    made = _moves_by_pile(evidence)
    unsure = {turn.position for turn in choices if len(made[turn.position]) > 1}
    if len(unsure) >= ENOUGH and min(unsure) < PILE / 2 and all(t.legal for t in choices):
        right = sum(turn.right for turn in choices)
        if right < 0.45 * len(choices):
            seen = (
                f"It gave different answers to the same pile, and found {right:,} of "
                f"{len(choices):,} winning moves, much as guessing would."
            )
            return Cause("random", "It plays at random", seen, WORK_BACK)
    return None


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
        "It takes nothing when it cannot win" if zero else "It has no move when it cannot win",
        "It found every winning move. All of its faults came on piles where no move wins.",
        "A player may not pass. Decide what pick() returns when no move is good: any legal one "
        "will do.",
    )


def takes_too_many(evidence: Evidence[Turn]) -> Cause | None:
    wrong = evidence.wrong
    if not wrong or not all(type(t.move) is int and t.position < t.move <= MOST for t in wrong):
        return None
    return Cause(
        "takes-too-many",
        "It takes more tokens than are left",
        f"Its only faults came with fewer than {MOST} tokens left, when it asked for too many.",
        "Check which moves your code considers when the pile is nearly gone.",
    )


def one_token_out(evidence: Evidence[Turn]) -> Cause | None:
    best = _best_by_pile(evidence)
    turns = [turn for turn in evidence.decisions if turn.position - 1 in best]
    if len(turns) < ENOUGH or any(turn.move not in best[turn.position - 1] for turn in turns):
        return None
    return Cause(
        "avoids-last-token",
        "It plays as if taking the last token loses",
        "Its moves are the best ones for a game in which the aim is to leave the last token.",
        "Here, whoever takes the last token wins. If it is your turn and no tokens are left, who "
        "has won? Check your base case against that.",
    )


def wrong_cycle(evidence: Evidence[Turn]) -> Cause | None:
    best = _best_by_pile(evidence)
    made = {pile: moves for pile, moves in _moves_by_pile(evidence).items() if pile > MOST}
    if len(made) < ENOUGH or len({move for moves in made.values() for move in moves}) < 2:
        return None
    for period in range(2, PILE):
        pairs = [(pile, pile + period) for pile in made if pile + period in made]
        if all(len(made[a]) == 1 and made[a] == made[b] for a, b in pairs):
            if all(best.get(a) == best.get(b) for a, b in pairs):
                return None
            seen = f"Its moves repeat every {period} tokens, and the best moves do not."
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
    seen = f"It is right on every pile below {first}, and wrong on most of those from there up."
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
    no_strategy,
    returns_what_is_left,
    only_when_lost,
    takes_too_many,
    one_token_out,
    wrong_cycle,
    only_small_piles,
)
