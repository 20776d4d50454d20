"""Makes a game's key, from the author's solver or by searching the game. For staff only."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from harness.model.errors import AuthorError
from harness.tasks.game.key import LazyKey, Node
from harness.tasks.game.rules import Move, Position, Rules

# solve(case)(position, move) is what the move guarantees its player, from there to the end.
Solver = Callable[[Any], Callable[[Position, Move], int]]

MOST_POSITIONS = 300_000  # a few seconds of searching


class TooLarge(AuthorError):
    pass


def make_key(rules: Rules, solve: Solver | None, case: Any) -> Mapping[Position, Node]:
    solved = cache(lambda: solve(case) if solve else _searched(rules, case))

    def node(position: Position) -> Node:
        moves, worth = tuple(rules.moves(case, position)), solved()
        worths = tuple([worth(position, move) for move in moves])
        nexts = tuple([rules.after(case, position, move) for move in moves])
        return Node(moves, worths, nexts, max(worths, default=0))

    return LazyKey(node)


def _searched(rules: Rules, case: Any) -> Callable[[Position, Move], int]:
    """Every position's worth, to the player who moves there and to the one who waits."""
    moving: dict[Position, int] = {}
    waiting: dict[Position, int] = {}
    # A list in place of recursion, since a game can be longer than Python's stack.
    stack, entered = [rules.start(case)], set()
    while stack:
        if (position := stack[-1]) in moving:
            stack.pop()
            continue
        moves = rules.moves(case, position)
        nexts = [rules.after(case, position, move) for move in moves]
        if unsolved := [each for each in nexts if each not in moving]:
            if position in entered:
                raise AuthorError(
                    f"the game can come back to the position {position!r:.60}, so it need never "
                    "end. Put a count of moves in the position.",
                    rules.after,
                )
            entered.add(position)
            stack += unsolved
        else:
            points = [rules.points(case, position, move) for move in moves]
            pairs = list(zip(points, nexts, strict=True))
            moving[position] = max((own + waiting[at] for (own, _), at in pairs), default=0)
            waiting[position] = min((other + moving[at] for (_, other), at in pairs), default=0)
        if len(entered) > MOST_POSITIONS:
            raise TooLarge(
                f"the game on {case!r:.60} has over {MOST_POSITIONS:,} positions, too many to "
                "search. Give Game a solve= function, or smaller cases."
            )
    return lambda at, move: rules.points(case, at, move)[0] + waiting[rules.after(case, at, move)]
