"""Finds mistakes in a game's rules and solver before any student can pay for them."""

from collections.abc import Sequence
from typing import Any

from harness.model.errors import AuthorError
from harness.model.values import decode, encode, first_opaque
from harness.tasks.game.key import GameCase, Node
from harness.tasks.game.rules import Move, Position, Rules

MOST_PLIES = 2400  # the parent takes 5,000 messages about one game
SOLVED = 60  # positions of each game, at which the solver is compared with the rules


def fewest_turns(rules: Rules, case: GameCase) -> int:
    """The student's moves if both sides always make the first legal one, or always the last."""
    lengths, data = [], case.data
    for end in (0, -1):
        position, plies = rules.start(data), 0
        while moves := _moves(rules, data, position):
            position, plies = rules.after(data, position, moves[end]), plies + 1
            if plies > MOST_PLIES:
                raise AuthorError(
                    f"the game on {data!r:.80} is not over after {MOST_PLIES:,} moves. "
                    "Check `after`, and that `moves` is empty at the end.",
                    rules.after,
                )
        if not isinstance(position, int) and not _hashable(position):
            message = f"a position is {position!r:.80}. Use numbers, strings and tuples, not lists."
            raise AuthorError(message, rules.after)
        if rules.outcome and plies and (outcome := rules.outcome(data, position)) not in (1, 0, -1):
            raise AuthorError(
                f"`outcome` returned {outcome!r:.60}. Return 1, 0 or -1.", rules.outcome
            )
        lengths.append(plies)
    return max(1, (min(lengths) + case.student_starts) // 2)


def check_solver(rules: Rules, solve: object, case: GameCase) -> None:
    """A move's worth must be its points, plus the least that the other player can leave."""
    fewest_turns(rules, case)
    data, start = case.data, rules.start(case.data)

    def node_at(position: Position) -> Node:
        if not _hashable(position):
            message = f"a position is {position!r:.80}. Use numbers, strings and tuples, not lists."
            raise AuthorError(message, rules.start if position is start else rules.after)
        node = case.key[position]
        if thing := first_opaque(decode(encode(node.moves))) or None in node.moves:
            what = "None" if thing is True else repr(thing)
            raise AuthorError(f"a move is {what}. Use numbers, strings or tuples.", rules.moves)
        if bad := [worth for worth in node.worths if not isinstance(worth, int)]:
            message = f"a move is worth {bad[0]!r:.80}. Give points as whole numbers."
            raise AuthorError(message, solve or rules.gain or rules.outcome)
        return node

    node_at(start)
    waiting, seen = [start], {start}
    while waiting and len(seen) - len(waiting) < SOLVED:
        node = node_at(position := waiting.pop())
        for move, worth, following in zip(node.moves, node.worths, node.nexts, strict=True):
            replies = zip(node_at(following).moves, node_at(following).nexts, strict=True)
            left = (rules.points(data, following, m)[1] + node_at(at).best for m, at in replies)
            if worth != (due := rules.points(data, position, move)[0] + min(left, default=0)):
                raise AuthorError(
                    f"the solver disagrees with the rules. In position {position!r:.60} of the "
                    f"case {data!r:.60} it says that the move {move!r} is worth {worth}. By the "
                    f"rules and the solver's own later worths, it is worth {due}. A move's worth "
                    "is what its player is sure to get, from that move to the end.",
                    solve,
                )
            if following not in seen:
                seen.add(following)
                waiting.append(following)


def _moves(rules: Rules, case: Any, position: Position) -> Sequence[Move]:
    moves: object = rules.moves(case, position)
    if not isinstance(moves, tuple | list | range):
        message = f"`moves` returned {moves!r:.60}. Return a list, empty once the game is over."
        raise AuthorError(message, rules.moves)
    return moves


def _hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
