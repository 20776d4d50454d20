"""The model answer against brute force, and against the known facts of the game."""

import itertools
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference.cake import traps
from reference.cake.cake_picker import CakePicker, best_totals
from reference.cake.public import rules
from reference.cake.public.starter.cake import Cake
from reference.cake.solver import solve

cakes = st.lists(st.integers(0, 12), min_size=1, max_size=10)


def best(row):
    return sum(row) - min(best(row[1:]), best(row[:-1])) if row else 0


def greedy(row, last_on_tie):
    """What greedy is sure of."""
    if len(row) < 2:
        return sum(row)
    last = row[-1] > row[0] or (row[-1] == row[0] and last_on_tie)
    taken, rest = (row[-1], row[:-1]) if last else (row[0], row[1:])
    return taken + min(greedy(rest[1:], last_on_tie), greedy(rest[:-1], last_on_tie))


@settings(max_examples=150)
@given(cakes, st.booleans(), st.randoms(use_true_random=False))
def test_every_move_is_a_best_move_and_the_rules_agree(pieces, starts, rng):
    cake, case = Cake(list(pieces)), tuple(pieces)
    picker, worth, arc, mine = CakePicker(cake), solve(case), rules.start(case), starts
    while not cake.is_empty():
        legal = [i for i in range(-1, len(pieces) + 1) if cake.can_take_piece(i)]
        assert sorted(rules.moves(case, arc)) == legal
        left = [p for i, p in enumerate(pieces) if not cake.is_taken(i)]
        assert sorted(rules.row(case, arc)) == sorted(left)
        brute = {i: sum(left) - best(rules.row(case, rules.after(case, arc, i))) for i in legal}
        assert {i: worth(arc, i) for i in legal} == brute
        move = picker.pick() if mine else rng.choice(legal)
        assert not mine or brute[move] == max(brute.values())
        assert cake.take_piece(move) == pieces[move]
        arc, mine = rules.after(case, arc, move), not mine
    assert all(map(cake.is_taken, range(len(pieces))))


def test_illegal_pieces_are_refused():
    cake = Cake([5, 6, 7, 8])
    cake.take_piece(0)
    for index in (-1, 0, 2, 4):
        with pytest.raises(ValueError, match="not beside the gap"):
            cake.take_piece(index)


def test_how_many_rows_beat_greedy():
    def beaten(length, last_on_tie):
        rows = itertools.product(range(5, 10), repeat=length)
        losses = {row: best_totals(row)[length][0] - greedy(row, last_on_tie) for row in rows}
        return {row: loss for row, loss in losses.items() if loss}

    assert not beaten(1, True) | beaten(3, True) | beaten(3, False)
    template, other = beaten(5, True), beaten(5, False)
    assert (len(template), len(template | other), len(template.keys() & other)) == (34, 54, 14)
    assert max(template.values()) == 2
    assert (greedy((7, 9, 6, 5, 6), True), best_totals((7, 9, 6, 5, 6))[5][0]) == (18, 19)


def test_starting_can_lose():
    pieces = (0, 0, 1, 0, 1, 0, 0, 1, 0, 2, 0, 0, 2, 0, 2)
    assert solve(pieces)((0, 15), CakePicker(Cake(list(pieces))).pick()) == 4


def test_traps_are_ordinary_cakes_that_open_everywhere():
    setups = list(itertools.islice(traps.cases(Random(1), 32), 60))
    assert all(len(s.case) == 32 and set(s.case) <= set(range(5, 10)) for s in setups)
    assert {s.script[0] for s in setups if s.script} == set(range(32))


def test_most_layers_of_a_trap_are_decisive():
    row = tuple(traps.grow(Random(1), 31, (traps.close,)))
    worth = solve((*row, 5))
    decisive = [worth((k, 31 - 2 * k), k) != worth((k, 31 - 2 * k), 30 - k) for k in range(15)]
    assert sum(decisive) >= 13
