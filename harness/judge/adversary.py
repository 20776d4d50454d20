"""A bounded search for the best response to one student's own moves.

Games on one case are steered to positions at which the student has not been seen. The best
response to the moves seen is then worked out, and played for real.
"""

from collections.abc import Sequence
from math import inf

from harness.judge.paper import Node
from harness.judge.referee import ALL_MOVES, Game, Referee, Strategy, Terms, optimal
from harness.judge.schedule import Played
from harness.model.records import BestResponse
from harness.model.rules import Case, Move, Position

GAMES_IF_FAULTLESS = 4
GAMES_IF_FAULTY = 80
CHEAP = 100_000  # steps in a game, below which even slow code can afford the search


def best_response(
    showcase: Case, referee: Referee, played: Played
) -> tuple[BestResponse | None, list[Game]]:
    """The lowest total found, and every game that the search played."""
    if any(game.fault for game in played.games):
        return None, []
    target = _target(showcase, referee, played)
    if target is None:
        return None, []
    response, games = _search(referee, target, played.terms or target.terms)
    # Slow code is not faulted for running out of steps here, any more than on the paper.
    return response, [game for game in games if played.terms or not game.overran]


def _target(showcase: Case, referee: Referee, played: Played) -> Game | None:
    """A game that the student had something to lose in: a short one with many slips, if any."""
    games = played.games
    if played.terms is None:
        whole = (g for g in games if g.terms.counted and g.terms.most_moves == ALL_MOVES)
        games = [game for game in whole if game.steps < CHEAP and game.slips]

    def order(game: Game) -> tuple[bool, int, int]:
        return game.trial.case != showcase, len(game.moves) if game.slips else 0, -len(game.slips)

    for game in sorted([game for game in games if game.slips] or games, key=order):
        nodes = [node for _, node, _ in referee.walk(game)]
        if nodes and nodes[0].best > min(min(node.worths) for node in nodes):
            return game
    return None


def _search(referee: Referee, target: Game, terms: Terms) -> tuple[BestResponse | None, list[Game]]:
    trial, rules = target.trial, referee.rules
    seen: dict[Position, Move] = {}
    reached_by: dict[Position, Sequence[Move]] = {}  # the moves that lead to a position not seen
    games: list[Game] = []

    def learn(game: Game) -> None:
        position, mine = rules.start(trial.case), trial.student_starts
        for ply, move in enumerate(game.moves):
            node = trial.key[position]
            if mine:
                seen[position] = move
                reached_by.pop(position, None)
            elif ply:  # the opening stays, so that totals can be compared
                for other, following in zip(node.moves, node.nexts, strict=True):
                    if following not in seen and trial.key[following].moves:
                        reached_by.setdefault(following, [*game.moves[:ply], other])
            position, mine = node.nexts[node.moves.index(move)], not mine

    def explore(path: Sequence[Move]) -> Game:
        mine = iter(path[trial.student_starts :: 2])

        def strategy(position: Position, node: Node) -> int:
            if (move := next(mine, None)) in node.moves:
                return node.moves.index(move)
            return max(
                range(len(node.moves)), key=lambda n: (node.nexts[n] not in seen, node.worths[n])
            )

        return referee.converse(trial, terms, strategy)

    def after_opening(strategy: Strategy) -> Game:
        def keeping(position: Position, node: Node) -> int:
            opening = position == rules.start(trial.case)
            return node.moves.index(target.moves[0]) if opening else strategy(position, node)

        return referee.converse(trial, terms, keeping)

    learn(target)
    games.append(after_opening(optimal))  # so the total found is never above the guarantee
    if games[-1].fault:
        return None, games
    learn(games[-1])
    while reached_by and len(games) < (GAMES_IF_FAULTY if target.slips else GAMES_IF_FAULTLESS):
        games.append(explore(reached_by.pop(next(iter(reached_by)))))
        if games[-1].fault:
            return None, games
        learn(games[-1])

    totals: dict[Position, float] = {}

    def total(position: Position) -> float:
        """What the student, to move, can be held to by way of positions that were seen."""
        if position not in totals:
            node, totals[position] = trial.key[position], inf
            if not node.moves:
                totals[position] = 0
            elif position in seen:
                reply = trial.key[node.nexts[node.moves.index(seen[position])]]
                rest = min(map(total, reply.nexts), default=0)
                totals[position] = rules.gain(trial.case, position, seen[position]) + rest
        return totals[position]

    def respond(position: Position, node: Node) -> int:
        return min(range(len(node.moves)), key=lambda n: total(node.nexts[n]))

    def earned(game: Game) -> int:
        return sum(rules.gain(trial.case, at, move) for at, _, move in referee.walk(game))

    games.append(after_opening(respond))
    if games[-1].fault:
        return None, games
    # Code that keeps state can answer differently on another path, so only real games count.
    lowest = min([target, *games], key=earned)
    games.append(again := referee.play(lowest.trial, terms))
    if again.fault or earned(again) != earned(lowest):
        return None, games
    guaranteed = next(referee.walk(again))[1].best
    moves, slips = tuple(again.moves), tuple(again.slips)
    response = BestResponse(
        trial.case, moves, trial.student_starts, earned(again), guaranteed, len(games), slips
    )
    return response, games
