"""Games as JSON. Their keys hold only the positions that those games can reach, and no solver."""

import json
from collections.abc import Iterator, Sequence
from functools import cache

from harness.model.groups import grouped
from harness.model.runs import ALL
from harness.model.values import Json, decode, encode, to_text, untag
from harness.tasks.game.key import GameCase, LazyKey, Node
from harness.tasks.game.referee import optimal
from harness.tasks.game.rules import Position, Rules

WHOLE_TREE = 1500  # positions
SMALL_TREE = 64  # kept even where the opponent follows a script, to play on past a fault
# With this many games from one start, as in tic-tac-toe, they reach most of its tree between them.
MANY_GAMES, SHARED_TREE = 30, 20_000


def dump_cases(rules: Rules, cases: Sequence[GameCase], most_moves: int) -> Json:
    """Games from one start share a key, which is written once."""
    by_start = grouped((repr(case.data), case) for case in cases)
    return {
        "keys": {start: _dump_key(rules, games, most_moves) for start, games in by_start.items()},
        "games": [[repr(case.data), case.size, case.seed, *case.sent()] for case in cases],
    }


def _dump_key(rules: Rules, games: Sequence[GameCase], most_moves: int) -> str:
    """As text of its own, which is read only if one of its games is played."""
    positions = _reached(rules, games, most_moves)
    numbers = {at: number for number, at in enumerate(positions)}
    rows = [
        [encode([*moves]), encode([*worths]), [numbers.setdefault(n, len(numbers)) for n in nexts]]
        for moves, worths, nexts, _ in (games[0].key[at] for at in positions)
    ]
    return to_text([encode(list(numbers)), rows])


def load_cases(data: Json) -> list[GameCase]:
    keys, cases = {start: _load_key(text) for start, text in data["keys"].items()}, []
    for start, size, seed, case, student_starts, script, forced in data["games"]:
        script = None if script is None else tuple(script)
        cases.append(
            GameCase(
                decode(case),
                keys[start],
                size,
                seed,
                script=script,
                student_starts=student_starts,
                forced=decode(forced),
            )
        )
    return cases


def _load_key(text: str) -> LazyKey:
    @cache
    def stored() -> tuple[list[Position], dict[Position, Json]]:
        positions, rows = json.loads(text, object_hook=untag)
        return positions, dict(zip(positions, rows, strict=False))  # some are only led to

    def node(position: Position) -> Node:
        positions, rows = stored()
        moves, worths, numbers = rows[position]
        nexts = tuple([positions[number] for number in numbers])
        return Node(tuple(moves), tuple(worths), nexts, max(worths, default=0))

    return LazyKey(node)


def _reached(rules: Rules, games: Sequence[GameCase], most_moves: int) -> list[Position]:
    """Every position that the referee can look up, whatever the student plays."""
    # A game with no script is replayed from the opponent's recorded choices, which lead elsewhere
    # if the code then plays differently.
    most = WHOLE_TREE if any(game.script is None for game in games) else SMALL_TREE
    if len(games) >= MANY_GAMES:
        most = SHARED_TREE
    if most_moves == ALL and (tree := _whole_tree(games[0], rules, most)):
        return tree
    return [*dict.fromkeys(at for game in games for at in _in_game(game, rules, most_moves))]


def _in_game(case: GameCase, rules: Rules, most_moves: int) -> Iterator[Position]:
    """Some come twice."""
    script = case.script
    # With the place of the student's last move, the opponent's turn and the student's moves left.
    todo = [(rules.start(case.data), case.student_starts, 0, 0, most_moves)]
    seen = set(todo)
    while todo:
        position, students_turn, choice, turn, left = todo.pop()
        yield position
        node = case.key[position]
        if not node.moves or not left:
            continue
        if students_turn:
            left = max(ALL, left - 1)
            after = [(each, False, place, turn, left) for place, each in enumerate(node.nexts)]
        elif script is None:
            after = [(node.nexts[optimal(position, node)], True, 0, 0, left)]
        else:
            place = (script[turn] + choice) % len(node.moves)
            after = [(node.nexts[place], True, 0, (turn + 1) % len(script), left)]
        todo += [state for state in after if state not in seen]
        seen.update(after)


def _whole_tree(case: GameCase, rules: Rules, most: int) -> list[Position]:
    """Empty if it is too large to be worth keeping."""
    found = [rules.start(case.data)]
    seen = set(found)
    for position in found:
        if len(found) > most:
            return []
        nexts = case.key[position].nexts
        found += [each for each in nexts if each not in seen]
        seen.update(nexts)
    return found
