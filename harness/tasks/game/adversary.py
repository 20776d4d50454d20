"""A bounded search for the best response to one student's own moves.

Games on one case are steered to positions at which the student has not been seen. The best
response to the moves seen is then worked out, and played for real.
"""

from collections.abc import Sequence
from math import inf
from typing import Any

from harness.model.runs import ALL, RunOptions
from harness.model.values import encode
from harness.tasks.game.details import BestResponse
from harness.tasks.game.key import Node
from harness.tasks.game.referee import GameRun, Referee, Strategy, optimal, walk
from harness.tasks.game.rules import Move, Position
from harness.tasks.game.schedule import Played

GAMES_IF_FAULTLESS = 4
GAMES_IF_FAULTY = 80
CHEAP = 100_000  # steps in a game, below which even slow code can afford the search


def best_response(
    showcase: Any, referee: Referee, played: Played
) -> tuple[BestResponse | None, list[GameRun]]:
    """The lowest total found, and every game that the search played."""
    if any(game.cut_short for game in played.games):
        return None, []
    target = _target(showcase, referee, played)
    if target is None:
        return None, []
    response, games = _search(referee, target, played.options or target.options)
    # Slow code is not faulted for running out of steps here, any more than in the suite.
    return response, [game for game in games if played.options or not game.overran]


def _target(showcase: Any, referee: Referee, played: Played) -> GameRun | None:
    """A game that the student had something to lose in: a short one with many slips, if any."""
    games = played.games
    if played.options is None:
        whole = (g for g in games if g.options.counted and g.options.most_answers == ALL)
        games = [game for game in whole if game.steps < CHEAP and game.slips]

    def order(game: GameRun) -> tuple[bool, int, int]:
        return game.case.data != showcase, len(game.moves) if game.slips else 0, -len(game.slips)

    for game in sorted([game for game in games if game.slips] or games, key=order):
        nodes = [node for _, node, _ in walk(referee.rules, game)]
        if nodes and nodes[0].best > min(min(node.worths) for node in nodes):
            return game
    return None


def _search(
    referee: Referee, target: GameRun, options: RunOptions
) -> tuple[BestResponse | None, list[GameRun]]:
    case, rules = target.case, referee.rules
    seen: dict[Position, Move] = {}
    reached_by: dict[Position, Sequence[Move]] = {}  # the moves that lead to a position not seen
    games: list[GameRun] = []

    def learn(game: GameRun) -> None:
        position, mine = rules.start(case.data), case.student_starts
        for ply, move in enumerate(game.moves):
            node = case.key[position]
            if mine:
                seen[position] = move
                reached_by.pop(position, None)
            elif ply:  # the opening stays, so that totals can be compared
                for other, following in zip(node.moves, node.nexts, strict=True):
                    if following not in seen and case.key[following].moves:
                        reached_by.setdefault(following, [*game.moves[:ply], other])
            position, mine = node.nexts[node.moves.index(move)], not mine

    def explore(path: Sequence[Move]) -> GameRun:
        mine = iter(path[case.student_starts :: 2])

        def strategy(position: Position, node: Node) -> int:
            if (move := next(mine, None)) in node.moves:
                return node.moves.index(move)
            return max(
                range(len(node.moves)), key=lambda n: (node.nexts[n] not in seen, node.worths[n])
            )

        return referee.converse(case, options, strategy)

    def after_opening(strategy: Strategy) -> GameRun:
        def keeping(position: Position, node: Node) -> int:
            opening = position == rules.start(case.data)
            return node.moves.index(target.moves[0]) if opening else strategy(position, node)

        return referee.converse(case, options, keeping)

    learn(target)
    games.append(after_opening(optimal))  # so the total found is never above the guarantee
    if games[-1].cut_short:
        return None, games
    learn(games[-1])
    while reached_by and len(games) < (GAMES_IF_FAULTY if target.slips else GAMES_IF_FAULTLESS):
        games.append(explore(reached_by.pop(next(iter(reached_by)))))
        if games[-1].cut_short:
            return None, games
        learn(games[-1])

    totals: dict[Position, float] = {}

    def total(position: Position) -> float:
        """What the student, to move, can be held to by way of positions that were seen."""
        if position not in totals:
            node, totals[position] = case.key[position], inf
            if not node.moves:
                totals[position] = 0
            elif position in seen:
                following = node.nexts[node.moves.index(seen[position])]
                rest = min(after_each(following), default=0)
                totals[position] = rules.points(case.data, position, seen[position])[0] + rest
        return totals[position]

    def after_each(position: Position) -> list[float]:
        """What each of the opponent's moves there holds the student to."""
        replies = zip(case.key[position].moves, case.key[position].nexts, strict=True)
        return [rules.points(case.data, position, move)[1] + total(at) for move, at in replies]

    def respond(position: Position, node: Node) -> int:
        held = after_each(position)
        return held.index(min(held))

    def earned(game: GameRun) -> int:
        position, points = rules.start(case.data), 0
        for ply, move in enumerate(game.moves):
            points += rules.points(case.data, position, move)[(ply % 2 == 0) != case.student_starts]
            position = rules.after(case.data, position, move)
        return points

    games.append(after_opening(respond))
    if games[-1].cut_short:
        return None, games
    # Code that keeps state can answer differently on another path, so only real games count.
    lowest = min([target, *games], key=earned)
    games.append(again := referee.play(lowest.case, options))
    if again.cut_short or earned(again) != earned(lowest):
        return None, games
    guaranteed = next(walk(referee.rules, again))[1].best
    moves, slips = tuple(map(encode, again.moves)), tuple(again.slips)
    response = BestResponse(
        encode(case.data), moves, case.student_starts, earned(again), guaranteed, len(games), slips
    )
    return response, games
