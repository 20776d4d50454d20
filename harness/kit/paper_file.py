"""A paper as a zip of JSON, holding the positions that its games can reach and no way to others."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from harness.judge.paper import Node, Paper, Rung, Trial
from harness.judge.referee import ALL_MOVES, optimal
from harness.model.errors import UserError
from harness.model.rules import Position, Rules, frozen

MOST_POSITIONS = 2_000_000  # in a paper
WHOLE_TREE = 1500  # positions


def dump_paper(paper: Paper, rules: Rules) -> bytes:
    room = MOST_POSITIONS

    def row(trial: Trial, most_moves: int) -> list[object]:
        nonlocal room
        key = {}
        for position in _needed(trial, rules, most_moves):
            key[position] = trial.key[position][:3]
            if len(key) > room:
                raise UserError(
                    f"The games reach more than {MOST_POSITIONS:,} positions, which is too many "
                    "to store. Set smaller cases in exam.py, or fewer `moves` in the config."
                )
        room -= len(key)
        nodes = [[position, *node] for position, node in key.items()]
        return [trial.case, nodes, trial.script, trial.student_starts, trial.seed]

    def rows(trials: Sequence[Trial], most_moves: int = ALL_MOVES) -> list[object]:
        return [row(trial, most_moves) for trial in trials]

    main = {
        "size": paper.size,
        "games": rows(paper.games),
        "ladder": [[rung.size, rows(rung.trials, 1)] for rung in paper.ladder],
        "small_sizes": list(paper.small_sizes),
        "large": rows(paper.large),
        "variants": {name: rows(trials) for name, trials in paper.variants.items()},
        "abilities": {name: rows(trials, 1) for name, trials in paper.abilities.items()},
    }
    small = {f"small-{size}": rows(paper.small(size)) for size in paper.small_sizes}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, section in {"main": main, **small}.items():
            text = json.dumps(section, separators=(",", ":"))
            archive.writestr(zipfile.ZipInfo(f"{name}.json"), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _needed(trial: Trial, rules: Rules, most_moves: int) -> Iterator[Position]:
    """Every position that the referee can look up, whatever the student plays. Some come twice."""
    script = trial.script
    if script is None and most_moves == ALL_MOVES:
        # Such a game is replayed from the opponent's recorded choices, which lead elsewhere if
        # the code then plays differently.
        yield from _whole_tree(trial, rules)
    # With the place of the student's last move, the opponent's turn and the student's moves left.
    todo = [(rules.start(trial.case), trial.student_starts, 0, 0, most_moves)]
    seen = set(todo)
    while todo:
        position, students_turn, choice, turn, left = todo.pop()
        yield position
        node = trial.key[position]
        if not node.moves or not left:
            continue
        if students_turn:
            left = max(ALL_MOVES, left - 1)
            after = [(each, False, place, turn, left) for place, each in enumerate(node.nexts)]
        elif script is None:
            after = [(node.nexts[optimal(position, node)], True, 0, 0, left)]
        else:
            place = (script[turn] + choice) % len(node.moves)
            after = [(node.nexts[place], True, 0, (turn + 1) % len(script), left)]
        todo += [state for state in after if state not in seen]
        seen.update(after)


def _whole_tree(trial: Trial, rules: Rules) -> list[Position]:
    """Empty if it is too large to be worth keeping."""
    found = [rules.start(trial.case)]
    seen = set(found)
    for position in found:
        if len(found) > WHOLE_TREE:
            return []
        nexts = trial.key[position].nexts
        found += [each for each in nexts if each not in seen]
        seen.update(nexts)
    return found


def load_paper(data: bytes) -> Paper:
    archive = zipfile.ZipFile(io.BytesIO(data))
    main = json.loads(archive.read("main.json"))
    return Paper(
        main["size"],
        _trials(main["games"]),
        [Rung(size, _trials(rows)) for size, rows in main["ladder"]],
        main["small_sizes"],
        cache(lambda size: _trials(json.loads(archive.read(f"small-{size}.json")))),
        _trials(main["large"]),
        {name: _trials(rows) for name, rows in main["variants"].items()},
        {name: _trials(rows) for name, rows in main["abilities"].items()},
    )


def _trials(rows: list[Any]) -> list[Trial]:
    return [
        Trial(frozen(case), _Key(nodes), frozen(script), student_starts, seed)
        for case, nodes, script, student_starts, seed in rows
    ]


class _Key(dict[Position, Node]):
    """Builds a node only when play reaches it, as most never are."""

    def __init__(self, nodes: list[Any]) -> None:
        self._stored = {frozen(node[0]): node for node in nodes}

    def __missing__(self, position: Position) -> Node:
        _, moves, worths, nexts = frozen(self._stored[position])
        node = self[position] = Node(moves, worths, nexts, max(worths, default=0))
        return node
